// Classes of characters that, unlike those of <cctype>, are the same in every locale.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace upshot::internal::v2::ascii {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_upper(c) || is_lower(c); }

constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\n\v\f\r") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// How many bytes at the start of the text are printable ASCII other than `Except`. Most text is all such
// bytes, and needs neither mending nor escaping, so this tests eight of them at a time.
template <char... Except>
std::size_t printable_prefix(std::string_view text) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    std::memcpy(&word, text.data() + size, sizeof word);
    // The top bit of a byte ends up set if the byte is below ' ', above '~', or one of `Except`.
    const std::uint64_t tops =
        (((word - kEach * ' ') | (word + kEach)) | ... | ((word ^ kEach * Except) - kEach));
    if ((tops & kEach * 0x80) != 0) break;
  }
  while (size < text.size() && text[size] >= ' ' && text[size] <= '~' && ((text[size] != Except) && ...))
    ++size;
  return size;
}

}  // namespace upshot::internal::v2::ascii
