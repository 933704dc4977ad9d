// The inline part of from_errno and UPSHOT_ERRNO. interop/system.h includes this at its end.
#pragma once

namespace upshot {
namespace internal::v2 {

UPSHOT_INTERNAL_API Status errno_error(int number, const Location& origin) noexcept;
// Makes the error that from_exception() gives for a std::system_error, but for an exception of another type.
UPSHOT_INTERNAL_API Status error_of_exception(const std::error_code& code, const char* type,
                                              const char* what) noexcept;

// The object of a call is evaluated before its arguments, so this reads errno before they can change it.
struct Errno {
  int number;

  template <class... Args>
  UPSHOT_INTERNAL_INLINE Status operator()(const Format<Args...>& format,
                                           const Args&... args) const noexcept {
    return upshot::from_errno<Args...>(number, format, args...);
  }
};

}  // namespace internal::v2

template <class... Args>
inline Status from_errno(int number, const Format<Args...>& format, const Args&... args) noexcept {
  if (number == 0) return Status(Code::Internal, format, args...);
  return internal::errno_error(number, format.where).context(format, args...);
}

}  // namespace upshot
