// An Argument is any printable value with its type erased, so that one function in lib/text/ prints them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

class Text;  // The output buffer of lib/text/text.h.

inline constexpr std::size_t kMaxMessage = std::size_t{1} << 20;

// The kinds come in three groups, whose order matters: code finds a kind's group by comparing it with the
// first kind of each.
enum class Kind : std::uint8_t {
  // The value is in the Argument. For an integer, `size` is the size of its type.
  kBool,
  kChar,
  kSigned,
  kUnsigned,
  kFloat,
  kDouble,
  kAddress,
  kCode,
  kEnumerator,  // The value `size` of a scoped enum. `pointer` is its EnumNames, or its name if `element`
                // is 1.
  kNullString,
  kRedacted,  // Hidden by redacted(). If `size` is not 0, `integer` still serves as a `*` precision.
  kError,     // A counted reference to a cause, a member of a join, or an error that also() added.
  // `pointer` points to `size` bytes, and copying those bytes keeps the value.
  kText,
  kLongDouble,
  kSigned128,
  kUnsigned128,
  kNumbers,        // A contiguous range of numbers. `element` gives their kind and size.
  kCopiedCString,  // The address that a kCString had, then its text.
  // These must be measured or printed before an error can keep them.
  kCString,  // Ends at a NUL, after `size` characters or at the precision, whichever is first.
  kCustom,   // `pointer` is a Custom.
};

struct Argument {
  union {
    std::uint64_t integer;
    double real;
    const void* pointer;
  };
  std::uint32_t size;
  Kind kind;
  bool safe;             // redacted() keeps it.
  bool bytes;            // A C string of signed or unsigned char, which only %s prints as text.
  std::uint8_t element;  // For kNumbers, see element_tag(). For text or a wide character, the size of a unit.
};

// A value that only the user's code can print.
struct Custom {
  const void* object;
  void (*print)(Text& out, const void* object);
};

inline constexpr std::size_t kNamedValues = 64;

// The names of a scoped enum's first values, as the compiler writes them into a function's signature. They
// are parsed only when a message is read, since parsing them in the header would cost the compiler fifteen
// times as much.
struct EnumNames {
  const char* signature;
  std::uint32_t found[kNamedValues];  // Where each name is, once lib/text/enumerator.cc has looked for it.
};

using Arguments = std::initializer_list<Argument>;

// Packs the kind of a range's elements into the high four bits, and their size into the low four.
constexpr std::uint8_t element_tag(Kind kind, std::size_t size) noexcept {
  return static_cast<std::uint8_t>(static_cast<std::size_t>(kind) << 4 | size);
}
constexpr Kind element_kind(const Argument& numbers) noexcept {
  return static_cast<Kind>(numbers.element >> 4);
}
constexpr std::uint32_t element_size(const Argument& numbers) noexcept { return numbers.element & 15U; }

constexpr std::uint32_t clamp_size(std::size_t size) noexcept {
  return size < UINT32_MAX ? static_cast<std::uint32_t>(size) : UINT32_MAX;
}

constexpr Argument integer_argument(Kind kind, std::uint64_t value, std::uint32_t size = 0) noexcept {
  return {{.integer = value}, size, kind, false, false, 0};
}

constexpr Argument pointer_argument(Kind kind, const void* pointer, std::size_t size = 0) noexcept {
  return {{.pointer = pointer}, clamp_size(size), kind, false, false, 0};
}

// Each format must have been checked against its arguments. `append` returns false once the buffer is full.
UPSHOT_INTERNAL_API std::string print(const char* format, Arguments arguments) noexcept;
UPSHOT_INTERNAL_API bool append(Text& out, std::string_view text) noexcept;
UPSHOT_INTERNAL_API bool append(Text& out, const char* format, Arguments arguments);
UPSHOT_INTERNAL_API void append_wide(Text& out, const void* units, std::size_t count,
                                     std::uint8_t unit_size) noexcept;
UPSHOT_INTERNAL_API std::ostream& stream_text(std::ostream& out, std::string_view text);
UPSHOT_INTERNAL_API void append_streamed(Text& out, const void* object,
                                         void (*stream)(std::ostream&, const void*));

}  // namespace upshot::internal::v2
