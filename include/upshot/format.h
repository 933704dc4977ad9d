// Messages use printf syntax, checked while compiling:
//
//   upshot::format("tensor %s has shape %v, %.1f%% zeros", name, dims, share)
//
// Flags, width, precision, `*`, `%%` and positions (`%2$s`) work, and `%v` prints a value in its natural
// form. Length modifiers are ignored, because the argument's own type decides. Where printf defines a
// conversion for that type, the text is the same as printf's. With any other conversion the value prints in
// its natural form, so a mismatch is never undefined behaviour.
//
// Numbers, pointers, Code, Status, typed errors and Results of printable values all print, the same in every
// locale. So do these types of the standard library:
//
//   a wide or UTF string, or a path              as UTF-8, with no quotes
//   a time of the system's or the files' clock   2001-09-09T01:46:40.250Z, which is UTC as in RFC 3339
//   a duration, or any other time point          250ms, which for a time point counts from its epoch
//
// Any other type prints in the first of these ways that it allows:
//
//   as a string, by AbslStringify, by an operator<< of its own, or as what its format_as() returns
//   as the name of its enumerator                a scoped enum from 0 to 63, with %s or %v
//   as the number that it converts to            any other enum, an atomic or a half-precision class
//   as a contiguous range of char, or a range    [1, 3, 224]
//   as a map, a pair or an optional              {batch: 8}, (1, 2), 7 or nullopt
//
// The parts of a range, pair, optional or Result print as with %v, whatever the conversion.
//
// A run-time string with no arguments is the text itself, and never a format. Formatting never fails or
// throws. A result over 1 MiB is cut, and ends with "... [cut]".
#pragma once

#include <string>
#include <type_traits>

#include "upshot/internal/format/printable.h"

#include "upshot/internal/format/checked_format.h"
#include "upshot/internal/format/to_argument.h"

namespace upshot {

// The type of every format parameter. It takes a literal, which it checks against Args while compiling, or
// run-time text if there are no Args. It also notes the place of the call, so an error from a factory of your
// own has the factory's caller as its origin:
//
//   template <class... Args>
//   upshot::Status IoError(upshot::Format<Args...> format, const Args&... args) {
//     return upshot::External(format, args...);
//   }
//
// The type_identity_t is for nvcc, which otherwise deduces no Args.
template <class... Args>
using Format = std::type_identity_t<internal::CheckedFormat<sizeof...(Args)>>;

// Returns the formatted text. Always write upshot::format in full, because otherwise a std::string argument
// makes the compiler consider std::format too.
template <class... Args>
[[nodiscard]] std::string format(const Format<Args...>& format, const Args&... args) noexcept {
  if (format.is_verbatim()) return internal::print("%s", {internal::to_argument(format.verbatim())});
  return internal::print(format.text, {internal::to_argument(args)...});
}

// Marks an argument that holds nothing private, so that Status::redacted() keeps it.
template <class T>
[[nodiscard]] constexpr internal::Safe<T> safe(T&& value) {
  return {static_cast<T&&>(value)};
}

}  // namespace upshot
