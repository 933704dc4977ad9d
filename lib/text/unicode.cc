#include "text/unicode.h"

#include <algorithm>
#include <cstring>

namespace upshot::internal::v2 {
namespace {

// Converts text whose units are 2 or 4 bytes wide. `terminated` says whether a zero ends it.
void append_units(Text& out, const Argument& text, std::size_t most, bool terminated) noexcept {
  const auto unit_at = [&](std::size_t index) -> char32_t {
    const char* const bytes = static_cast<const char*>(text.pointer) + index * text.element;
    char16_t narrow = 0;
    char32_t wide = 0;
    text.element == 2 ? std::memcpy(&narrow, bytes, 2) : std::memcpy(&wide, bytes, 4);
    return narrow | wide;
  };
  const std::size_t before = out.view().size();
  for (std::size_t i = 0; i < text.size && out.view().size() - before < most && !out.full(); ++i) {
    char32_t value = unit_at(i);
    if (terminated && value == 0) return;
    if (is_surrogate(value) && i + 1 < text.size && from_surrogates(value, unit_at(i + 1)) != 0)
      value = from_surrogates(value, unit_at(++i));
    append_character(out, value);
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
  if (value > 0x10ffff || is_surrogate(value)) value = 0xfffd;
  const std::size_t size = value < 0x80 ? 1 : value < 0x800 ? 2 : value < 0x10000 ? 3 : 4;
  char bytes[4];
  for (std::size_t i = size - 1; i > 0; --i, value >>= 6) bytes[i] = static_cast<char>(0x80 | (value & 0x3f));
  bytes[0] = static_cast<char>(size == 1 ? value : 0xff00U >> size | value);
  out.append({bytes, size});
}

void append_c_string(Text& out, const Argument& c_string, std::size_t most) noexcept {
  if (c_string.element > 1) return append_units(out, c_string, most, true);
  const auto* const text = static_cast<const char*>(c_string.pointer);
  out.append({text, strnlen(text, std::min<std::size_t>(c_string.size, most))});
}

void append_wide(Text& out, const void* units, std::size_t count, std::uint8_t unit_size) noexcept {
  if (unit_size == 1) return out.append({static_cast<const char*>(units), count});
  Argument text = pointer_argument(Kind::kCString, units, count);
  text.element = unit_size;
  append_units(out, text, SIZE_MAX, false);
}

}  // namespace upshot::internal::v2
