// UTF-8, and the conversion of wide text to it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "text/text.h"

namespace upshot::internal::v2 {

struct Character {
  char32_t value;
  std::size_t size;  // 0 if the text does not start with valid UTF-8. `value` is then its first byte.
};

constexpr bool is_continuation(char c) noexcept { return (static_cast<unsigned char>(c) & 0xc0) == 0x80; }

// The text must not be empty.
Character first_character(std::string_view text) noexcept;

// Appends the character as UTF-8, or U+FFFD if the number is not a character.
void append_character(Text& out, char32_t value) noexcept;

// Appends the text of a kCString as UTF-8, and reads no further than it must to fill `most` bytes.
void append_c_string(Text& out, const Argument& c_string, std::size_t most) noexcept;

constexpr bool is_surrogate(char32_t unit) noexcept { return unit >= 0xd800 && unit <= 0xdfff; }

// The character that two units of UTF-16 stand for together, or 0 if they are not such a pair.
constexpr char32_t from_surrogates(char32_t high, char32_t low) noexcept {
  return high >> 10 == 0x36 && low >> 10 == 0x37 ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

}  // namespace upshot::internal::v2
