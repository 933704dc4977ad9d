// Parses printf syntax, both to check a format while compiling and to print it. lib/text/format.cc also reads
// the simplest conversions by itself, as a fast path.
#pragma once

#include <cstddef>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

enum class FormatFault { kNone, kMalformed, kPercentN, kMixedPositions, kTooFew, kTooMany, kBraces };

// A width or a precision: a number, or the index of the argument that holds it.
struct Amount {
  int value = -1;
  int argument = -1;
};

struct Conversion {
  bool left = false;
  bool plus = false;
  bool space = false;
  bool alternate = false;
  bool zero = false;
  Amount width = {};
  Amount precision = {};
  int argument = 0;
  char letter = 0;
};

class FormatReader {
 public:
  constexpr explicit FormatReader(int arguments_used = 0) noexcept : next_(arguments_used) {}

  // Reads the conversion after a '%' (other than "%%") and moves `at` past it.
  constexpr FormatFault read(const char*& at, Conversion& out) noexcept {
    const int position = read_position(at);
    while (read_flag(*at, out)) ++at;
    out.width = read_amount(at, -1);
    if (*at == '.') out.precision = read_amount(++at, 0);
    while (one_of(*at, "hlLqjzt")) ++at;
    if (*at == 'n') return FormatFault::kPercentN;
    if (!one_of(*at, "sduivxXofFeEgGaAcp")) return FormatFault::kMalformed;
    out.letter = *at++;
    out.argument = use(position);
    return positional_ && next_ > 0 ? FormatFault::kMixedPositions : FormatFault::kNone;
  }

  constexpr bool positional() const noexcept { return positional_; }
  constexpr int arguments_needed() const noexcept { return positional_ ? highest_ : next_; }

 private:
  static constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

  static constexpr bool one_of(char c, const char* set) noexcept {
    while (*set != 0 && *set != c) ++set;
    return *set != 0;
  }

  static constexpr bool read_flag(char c, Conversion& out) noexcept {
    out.left |= c == '-';
    out.plus |= c == '+';
    out.space |= c == ' ';
    out.alternate |= c == '#';
    out.zero |= c == '0';
    return one_of(c, "-+ #0'");
  }

  // The number saturates, far above any width that fits in a message.
  static constexpr int read_number(const char*& at) noexcept {
    int number = 0;
    for (; is_digit(*at); ++at) number = number < 100'000'000 ? number * 10 + (*at - '0') : number;
    return number;
  }

  // The N of "N$", or 0.
  static constexpr int read_position(const char*& at) noexcept {
    const char* end = at;
    const int position = read_number(end);
    if (position == 0 || *end != '$') return 0;
    at = end + 1;
    return position;
  }

  constexpr Amount read_amount(const char*& at, int absent) noexcept {
    if (*at == '*') return {.argument = use(read_position(++at))};
    return {.value = is_digit(*at) ? read_number(at) : absent};
  }

  constexpr int use(int position) noexcept {
    if (position == 0) return next_++;
    positional_ = true;
    if (position > highest_) highest_ = position;
    return position - 1;
  }

  int next_ = 0;
  int highest_ = 0;
  bool positional_ = false;
};

struct FormatCheck {
  FormatFault fault = FormatFault::kNone;
  // Whether the format has a %p or a %.Ns. It may then print only part of a text, and a `char*` need not end
  // in a NUL.
  bool partial = false;
};

constexpr FormatCheck check_format(const char* at, std::size_t arguments) noexcept {
  FormatReader reader;
  FormatCheck check;
  bool has_braces = false;
  while (*at != 0) {
    has_braces |= at[0] == '{' && (at[1] == '}' || at[1] == ':' || at[1] == '0');
    if (*at++ != '%') continue;
    if (*at == '%') {
      ++at;
      continue;
    }
    Conversion conversion;
    check.fault = reader.read(at, conversion);
    if (check.fault != FormatFault::kNone) return check;
    const bool precise = conversion.precision.value >= 0 || conversion.precision.argument >= 0;
    check.partial |= conversion.letter == 'p' || (conversion.letter == 's' && precise);
  }
  const auto needed = static_cast<std::size_t>(reader.arguments_needed());
  if (arguments < needed) check.fault = FormatFault::kTooFew;
  if (arguments > needed && !reader.positional()) {
    check.fault = has_braces ? FormatFault::kBraces : FormatFault::kTooMany;
  }
  return check;
}

}  // namespace upshot::internal::v2
