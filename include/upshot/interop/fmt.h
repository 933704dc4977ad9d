// Code, Status and OneOf as arguments of fmt::format, and of std::format where there is one.
//
//   fmt::print(stderr, "cannot start: {}\n", status);  // cannot start: NotFoundError: no tensor x
//
// A Code prints its error_name(), and the others their to_string(). Each takes the options of a string,
// such as {:>20}. This header serves whichever of the two libraries is installed.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <string_view>
#include <type_traits>
#include <version>

#include "upshot/one_of.h"
#include "upshot/status.h"

namespace upshot::internal {

template <class T>
concept Formatted = std::is_same_v<T, Code> || OpenError<T> || kIsSet<T>;

// Over the library's own formatter of strings, which reads the options.
template <class StringFormatter>
struct Formatter : StringFormatter {
  template <class T, class Context>
  auto format(const T& value, Context& context) const {
    if constexpr (std::is_same_v<T, Code>) {
      return StringFormatter::format(error_name(value), context);
    } else {
      return StringFormatter::format(value.to_string(), context);
    }
  }
};

}  // namespace upshot::internal

#ifdef __cpp_lib_format
#include <format>

template <upshot::internal::Formatted T>
struct std::formatter<T, char> : upshot::internal::Formatter<std::formatter<std::string_view>> {};
#endif

#if __has_include(<fmt/format.h>) || !defined(__cpp_lib_format)
#include <fmt/format.h>

template <upshot::internal::Formatted T>
struct fmt::formatter<T, char> : upshot::internal::Formatter<fmt::formatter<fmt::string_view>> {};
#endif

#pragma pop_macro("Status")
