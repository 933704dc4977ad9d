// errno and std::error_code.
//
//   const int fd = ::open(path.c_str(), O_RDONLY);
//   if (fd < 0) return UPSHOT_ERRNO("opening %s", path);
//   // NotFoundError: opening a.npy: No such file or directory
//
// Each errno has the code that Abseil gives it, and on Windows so have Win32 and Winsock errors of the same
// meaning. A std::error_code is an operand of the macros, and they can return one.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cerrno>
#include <source_location>
#include <system_error>

#include "upshot/adapter.h"
#include "upshot/status.h"

namespace upshot {

// The detail that keeps the number.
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

// OK for a zero code.
UPSHOT_INTERNAL_API Status from_error_code(
    const std::error_code& code, std::source_location origin = std::source_location::current()) noexcept;

// Zero only for OK. An error with a SystemError gives its code back. After detached(), or from another
// process, a category other than the generic and the system's has become one named "upshot.other".
//
// Any other error gives its Code in the category "upshot", which equals the std::errc of the same meaning, as
// ExecutionTimeout does timed_out. So does a join, unless all its members have the same SystemError.
[[nodiscard]] UPSHOT_INTERNAL_API std::error_code to_error_code(const Status& status) noexcept;

// The message is yours, then the system's. Number 0 gives Internal, never success.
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

// from_errno(errno, format, args...), which reads errno before it evaluates the arguments.
#define UPSHOT_ERRNO(...) (::upshot::internal::Errno{errno}(__VA_ARGS__))

#include "upshot/interop/internal/from_errno.h"

#pragma pop_macro("Status")
