#include "text/text.h"

#include <algorithm>
#include <new>

#include "text/ascii.h"
#include "text/unicode.h"

namespace upshot::internal::v2 {
namespace {

// C0 and C1 controls, line and paragraph separators, and the marks that reorder a line.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

// How many bytes at the start of the text are valid UTF-8, and characters that `accepts` is true of. It must
// be true of printable ASCII.
template <class Accepts>
std::size_t valid_prefix(std::string_view text, Accepts accepts) {
  std::size_t at = 0;
  while ((at += ascii::printable_prefix(text.substr(at))) < text.size()) {
    const auto [value, size] = first_character(text.substr(at));
    if (size == 0 || !accepts(value)) break;
    at += size;
  }
  return at;
}

}  // namespace

std::size_t Text::make_room(std::size_t wanted) noexcept {
  if (!full_ && capacity_ < limit_) {
    const std::size_t capacity = std::min(limit_, std::max(2 * capacity_, size_ + wanted));
    if (auto* data = static_cast<char*>(::operator new(capacity, std::nothrow))) {
      std::memcpy(data, data_, size_);
      if (data_ != local_) ::operator delete(data_);
      data_ = data;
      capacity_ = capacity;
    } else {
      ++failures_so_far;
    }
  }
  full_ |= wanted > capacity_ - size_;
  return std::min(wanted, capacity_ - size_);
}

void Text::append(std::size_t count, char c) noexcept {
  if (count > capacity_ - size_) count = make_room(count);
  std::memset(data_ + size_, c, count);
  size_ += count;
}

void Text::mark() noexcept {
  size_ = capacity_ - kCutMark.size();
  for (int step = 0; step < 3 && size_ > 0 && is_continuation(data_[size_]); ++step) --size_;
  append(kCutMark);
  full_ = false;
}

void make_valid_utf8(std::string& text) {
  const auto any = [](char32_t /*value*/) { return true; };
  std::string mended;
  std::string_view rest = text;
  for (std::size_t size = 0; (size = valid_prefix(rest, any)) != rest.size(); rest.remove_prefix(size + 1)) {
    mended.append(rest.substr(0, size)).append("\xef\xbf\xbd");
  }
  if (!mended.empty()) text = std::move(mended.append(rest));
}

void escape_zero_bytes(std::string& text) {
  if (text.find('\0') == std::string::npos) return;
  std::string escaped;
  for (const char& c : text) escaped += c != 0 ? std::string_view(&c, 1) : "\\x00";
  text = std::move(escaped);
}

std::size_t unescaped_prefix(std::string_view text) noexcept {
  return valid_prefix(text, [](char32_t value) { return !is_control(value); });
}

void append_escaped(Text& out, std::string_view text) noexcept {
  while (!out.full()) {
    const std::size_t unescaped = unescaped_prefix(text);
    out.append(text.substr(0, unescaped));
    text.remove_prefix(unescaped);
    if (text.empty()) break;
    const auto [value, size] = first_character(text);
    if (value == '\n' || value == '\t') {
      out.append(value == '\n' ? "\\n" : "\\t");
    } else {
      append(out, size <= 1 ? "\\x%02x" : "\\u%04x",
             {integer_argument(Kind::kUnsigned, value, sizeof value)});
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
}

std::string cut_text(std::string_view text, std::size_t most) {
  Text cut(most);
  cut.append(text);
  return std::string(cut.finish());
}

}  // namespace upshot::internal::v2
