// errno and std::error_code.
//
//   const int fd = ::open(path.c_str(), O_RDONLY);
//   if (fd < 0) return UPSHOT_ERRNO("opening %s", path);
//   // NotFoundError: opening a.npy: No such file or directory
//
// Each errno has the code that Abseil gives it. On Windows, a Win32 or Winsock error has the code of the
// errno with the same meaning. A std::error_code is an operand of the macros, and they can return one.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cerrno>
#include <source_location>
#include <system_error>

#include "upshot/adapter.h"
#include "upshot/status.h"

namespace upshot {

// The detail that keeps the number of an errno or a std::error_code.
struct SystemError {
  enum class Category { Generic, System, Other };

  int value = 0;
  Category category = Category::Generic;

  static constexpr ErrorSpec spec{.format = "error number %1$d",
                                  .domain = "upshot",
                                  .reason = "SYSTEM_ERROR",
                                  .fields = "value, category"};
  bool operator==(const SystemError&) const = default;
};

// Converts a std::error_code to a Status, which is OK if the code is zero.
UPSHOT_INTERNAL_API Status from_error_code(
    const std::error_code& code, std::source_location origin = std::source_location::current()) noexcept;

// Converts a Status to a std::error_code, which is zero only for OK. An error with a SystemError gives the
// original code back. After detached(), or in another process, any category but the generic and the system
// one is replaced by a category named "upshot.other".
//
// Any other error gives the number of its Code, in a category named "upshot". So does a join, unless all its
// members have the same SystemError. Such a code equals the std::errc of the same meaning: for example,
// ExecutionTimeout equals std::errc::timed_out.
[[nodiscard]] UPSHOT_INTERNAL_API std::error_code to_error_code(const Status& status) noexcept;

// Makes an error from an errno. The message is your text, followed by the system's. Number 0 gives Internal,
// and never success.
template <class... Args>
UPSHOT_INTERNAL_INLINE Status from_errno(int number, const Format<Args...>& format,
                                         const Args&... args) noexcept;

template <>
struct Adapter<std::error_code> {
  static bool ok(const std::error_code& code) noexcept { return !code; }
  static Status to_status(const std::error_code& code) noexcept { return from_error_code(code, {}); }
  static std::error_code from_status(const Status& status) noexcept { return to_error_code(status); }
};

}  // namespace upshot

// The same as from_errno(errno, format, args...), but reads errno before it evaluates the arguments.
#define UPSHOT_ERRNO(...) (::upshot::internal::Errno{errno}(__VA_ARGS__))

#include "upshot/interop/internal/from_errno.h"

#pragma pop_macro("Status")
