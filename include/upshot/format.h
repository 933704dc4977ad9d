// Messages use printf syntax, checked while compiling:
//
//   upshot::format("tensor %s has shape %v, %.1f%% zeros", name, dims, share)
//
// Flags, width, precision, `*`, `%%`, positions (`%2$s`) and `%v` work; length modifiers are ignored.
// The argument's own type decides. Where printf defines a conversion for that type, the text is
// printf's; any other pair prints the value naturally, so no mismatch is undefined.
//
// Printable are numbers, pointers, Code, Status and typed errors; then the first that fits of a string,
// AbslStringify, operator<<, an enum's number, a contiguous range of char, and a range as [1, 3, 224].
//
// A run-time string given alone is the text itself, never a format. Formatting never fails or throws,
// and its result is cut at 1 MiB with a mark.
#pragma once

#include <string>

#include "upshot/internal/argument.h"
#include "upshot/internal/format_string.h"

namespace upshot {
namespace internal {

UPSHOT_INTERNAL_API std::string print(const char* format, Arguments arguments) noexcept;

}  // namespace internal

// Always call it as upshot::format. Unqualified, a std::string argument would bring in std::format too.
template <class... Args>
[[nodiscard]] std::string format(internal::Format<Args...> format, const Args&... args) noexcept {
  if (format.literal == nullptr) return internal::print("%s", {internal::to_argument(format.verbatim)});
  return internal::print(format.literal, {internal::to_argument(args)...});
}

// Marks an argument that holds nothing private, so that Status::redacted() keeps it.
template <class T>
[[nodiscard]] constexpr internal::Safe<T> safe(T&& value) {
  return {static_cast<T&&>(value)};
}

}  // namespace upshot
