// The buffer that messages are written into, and the rules of UTF-8.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "port/attempt.h"
#include "upshot/internal/format/argument.h"

namespace upshot::internal::v2 {

inline constexpr std::string_view kCutMark = "... [cut]";
// The limit of report() and to_string(), which may hold many messages.
inline constexpr std::size_t kMaxReport = std::size_t{64} << 20;

// A buffer that starts on the stack and never throws. It becomes full() when text does not fit within its
// limit, or memory runs out, and then drops whatever else it is given.
class Text {
 public:
  explicit Text(std::size_t limit = kMaxMessage) noexcept
      : capacity_(limit < sizeof local_ ? limit : sizeof local_), limit_(limit) {}
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() {
    if (data_ != local_) ::operator delete(data_);
  }

  UPSHOT_INTERNAL_INLINE void append(std::string_view text) noexcept {
    if (text.size() > capacity_ - size_) [[unlikely]] {
      text = text.substr(0, make_room(text.size()));
    }
    if (!text.empty()) std::memcpy(data_ + size_, text.data(), text.size());
    size_ += text.size();
  }
  void append(std::size_t count, char c) noexcept;

  template <class Integer>
  UPSHOT_INTERNAL_INLINE void append_integer(Integer number) noexcept {
    char digits[24];
    const bool in_place = capacity_ - size_ >= sizeof digits;
    char* const begin = in_place ? data_ + size_ : digits;
    const auto size =
        static_cast<std::size_t>(std::to_chars(begin, begin + sizeof digits, number).ptr - begin);
    if (!in_place) return append({digits, size});
    size_ += size;
  }

  void clear() noexcept { size_ = 0, full_ = false; }

  std::size_t limit() const noexcept { return limit_; }
  bool full() const noexcept { return full_; }
  std::string_view view() const noexcept { return {data_, size_}; }

  // Returns the text. If the buffer is full, the text is cut between two characters and ends in kCutMark,
  // within the limit.
  std::string_view finish() noexcept {
    if (full_) [[unlikely]] {
      mark();
    }
    return view();
  }
  // A copy of what finish() returns, or an empty string if memory runs out.
  std::string to_string() noexcept {
    return attempt([&] { return std::string(finish()); }, {});
  }

 private:
  // Grows the buffer if it can, and returns how many of the `wanted` bytes fit.
  std::size_t make_room(std::size_t wanted) noexcept;
  void mark() noexcept;

  char* data_ = local_;
  std::size_t size_ = 0;
  std::size_t capacity_;
  std::size_t limit_;
  bool full_ = false;
  char local_[512];
};

// Replaces each invalid byte with U+FFFD.
void make_valid_utf8(std::string& text);

// Replaces each zero byte with \x00, for a text that will be read as a C string.
void escape_zero_bytes(std::string& text);

// Appends text with its control characters and invalid UTF-8 escaped, so that it stays on one line and cannot
// send commands to a terminal.
void append_escaped(Text& out, std::string_view text) noexcept;

// How many bytes at the start of the text append_escaped() would leave as they are.
std::size_t unescaped_prefix(std::string_view text) noexcept;

// Returns at most `most` bytes. A longer text is cut between two characters and ends in kCutMark.
std::string cut_text(std::string_view text, std::size_t most);

}  // namespace upshot::internal::v2
