// The text of a named error's field that is a list. docs/formats.md describes it.
#include <charconv>
#include <optional>

#include "text/ascii.h"
#include "text/unicode.h"
#include "upshot/internal/typed/field_values.h"

namespace upshot::internal::v2 {
namespace {

// A byte that is not UTF-8 is written as this plus the byte, which is half of a surrogate pair.
constexpr char32_t kRawBytes = 0xdc00;
constexpr std::string_view kJsonSpace = " \t\r\n";

// Takes an escape such as \u00e9 off the front of the text.
std::optional<char32_t> take_unit(std::string_view& text) {
  std::uint16_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (std::from_chars(&text[2], &text[5] + 1, unit, 16).ptr != &text[5] + 1) return std::nullopt;
  text.remove_prefix(6);
  return unit;
}

// Takes any escape off the front of the text, and appends what it stands for. Fails if it is malformed.
bool take_escape(std::string_view& text, Text& out) {
  if (const std::optional<char32_t> unit = take_unit(text)) {
    if (*unit >= kRawBytes + 0x80 && *unit <= kRawBytes + 0xff) {
      out.append(1, static_cast<char>(*unit - kRawBytes));
      return true;
    }
    const char32_t value = is_surrogate(*unit) ? from_surrogates(*unit, take_unit(text).value_or(0)) : *unit;
    append_character(out, value);
    return value != 0 || *unit == 0;
  }
  const std::size_t which = text.size() > 1 ? std::string_view("\"\\/bfnrt").find(text[1]) : text.npos;
  if (which == text.npos) return false;
  out.append(1, "\"\\/\b\f\n\r\t"[which]);
  text.remove_prefix(2);
  return true;
}

// Takes a JSON string off the front of the text, and appends its contents.
bool take_string(std::string_view& text, Text& out) {
  if (!text.starts_with('"')) return false;
  for (text.remove_prefix(1);;) {
    const std::size_t end = text.find_first_of("\"\\");
    if (end == text.npos) return false;
    out.append(text.substr(0, end));
    text.remove_prefix(end);
    if (text[0] == '"') break;
    if (!take_escape(text, out)) return false;
  }
  text.remove_prefix(1);
  return !out.full();
}

}  // namespace

void append_quoted(Text& out, std::string_view text) {
  out.append("\"");
  while (!text.empty()) {
    const auto [value, size] = first_character(text);
    if (size == 0 || value < 0x20) {
      append(out, "\\u%04x", {to_argument(std::uint32_t{size == 0 ? kRawBytes + value : value})});
    } else {
      if (value == '"' || value == '\\') out.append("\\");
      out.append(text.substr(0, size));
    }
    text.remove_prefix(size != 0 ? size : 1);
  }
  out.append("\"");
}

bool split_list(std::string_view text, bool of_strings, Callback<std::string_view> take) {
  if (!text.starts_with('[') || !text.ends_with(']')) return false;
  text = ascii::trimmed(text.substr(1, text.size() - 2), kJsonSpace);
  if (text.empty()) return true;
  for (Text element(SIZE_MAX);; element.clear()) {
    if (of_strings && !take_string(text, element)) return false;
    const std::size_t comma = text.find(',');
    const std::string_view plain = ascii::trimmed(text.substr(0, comma), kJsonSpace);
    if (of_strings && !plain.empty()) return false;
    take(of_strings ? element.view() : plain);
    if (comma == text.npos) return true;
    text = ascii::trimmed(text.substr(comma + 1), kJsonSpace);
  }
}

}  // namespace upshot::internal::v2
