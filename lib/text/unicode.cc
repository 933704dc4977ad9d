#include "text/unicode.h"

#include <algorithm>
#include <cstring>

namespace upshot::internal::v2 {
namespace {

// Writes at most 4 bytes, and returns their end.
char* encode(char32_t value, char* bytes) noexcept {
  if (value < 0x80) [[likely]] {
    *bytes = static_cast<char>(value);
    return bytes + 1;
  }
  if (value > 0x10ffff || is_surrogate(value)) value = 0xfffd;
  const std::size_t size = value < 0x800 ? 2 : value < 0x10000 ? 3 : 4;
  for (std::size_t i = size - 1; i > 0; --i, value >>= 6) bytes[i] = static_cast<char>(0x80 | (value & 0x3f));
  bytes[0] = static_cast<char>(0xff00U >> size | value);
  return bytes + size;
}

// Converts UTF-16 or UTF-32, until `most` bytes are written. `terminated` says whether a zero ends the text.
template <class Unit>
void append_units(Text& out, const void* units, std::size_t count, std::size_t most,
                  bool terminated) noexcept {
  const auto unit_at = [&](std::size_t index) -> char32_t {
    Unit unit;  // The text may be of wchar_t, which may not be read as a Unit.
    std::memcpy(&unit, static_cast<const Unit*>(units) + index, sizeof unit);
    return unit;
  };
  for (std::size_t i = 0; i < count && most != 0 && !out.full();) {
    char chunk[256 + 3];
    char* end = chunk;
    for (const char* const enough = chunk + std::min<std::size_t>(most, 256); i < count && end < enough;
         ++i) {
      char32_t value = unit_at(i);
      if (terminated && value == 0) {
        count = i;
        break;
      }
      if (is_surrogate(value) && i + 1 < count && from_surrogates(value, unit_at(i + 1)) != 0)
        value = from_surrogates(value, unit_at(++i));
      end = encode(value, end);
    }
    const std::string_view bytes(chunk, end);
    out.append(bytes);
    most -= std::min(most, bytes.size());
  }
}

}  // namespace

Character first_character(std::string_view text) noexcept {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {lead, 0};
  char32_t value = lead & (0xffU >> (size + 1));
  for (const char c : text.substr(1, size - 1)) {
    if (!is_continuation(c)) return {lead, 0};
    value = (value << 6) | (static_cast<unsigned char>(c) & 0x3fU);
  }
  const bool overlong = (size == 3 && value < 0x800) || (size == 4 && value < 0x10000);
  if (overlong || value > 0x10ffff || is_surrogate(value)) return {lead, 0};
  return {value, size};
}

void append_character(Text& out, char32_t value) noexcept {
  char bytes[4];
  out.append(std::string_view(bytes, encode(value, bytes)));
}

void append_c_string(Text& out, const Argument& c_string, std::size_t most) noexcept {
  if (c_string.element == 2) return append_units<char16_t>(out, c_string.pointer, c_string.size, most, true);
  if (c_string.element == 4) return append_units<char32_t>(out, c_string.pointer, c_string.size, most, true);
  const auto* const text = static_cast<const char*>(c_string.pointer);
  out.append({text, strnlen(text, std::min<std::size_t>(c_string.size, most))});
}

void append_wide(Text& out, const void* units, std::size_t count, std::uint8_t unit_size) noexcept {
  if (unit_size == 2) return append_units<char16_t>(out, units, count, SIZE_MAX, false);
  if (unit_size == 4) return append_units<char32_t>(out, units, count, SIZE_MAX, false);
  out.append({static_cast<const char*>(units), count});
}

}  // namespace upshot::internal::v2
