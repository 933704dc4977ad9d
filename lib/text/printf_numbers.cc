#include "text/printf_numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "port/reals.h"
#include "text/ascii.h"

namespace upshot::internal::v2 {
namespace {

// Writes the prefix, `zeros` zeros and the digits. If `may_add_zeros`, the flag 0 pads with more of them.
void write_number_parts(Text& out, const Conversion& conversion, std::string_view prefix, std::size_t zeros,
                        std::string_view digits, bool may_add_zeros) {
  const auto width = static_cast<std::size_t>(std::max(conversion.width.value, 0));
  std::size_t padding = width - std::min(width, prefix.size() + zeros + digits.size());
  if (may_add_zeros && conversion.zero && !conversion.left) zeros += std::exchange(padding, 0);
  if (padding != 0 && !conversion.left) out.append(padding, ' ');
  out.append(prefix);
  if (zeros != 0) out.append(zeros, '0');
  out.append(digits);
  if (padding != 0 && conversion.left) out.append(padding, ' ');
}

std::string_view sign_for(const Conversion& conversion, bool negative) {
  return negative ? "-" : conversion.plus ? "+" : conversion.space ? " " : "";
}

bool is_capital(char letter) { return letter < 'a'; }
char lower_case(char letter) { return static_cast<char>(letter | 0x20); }

std::chars_format style_for(char letter) {
  return letter == 'f'   ? std::chars_format::fixed
         : letter == 'e' ? std::chars_format::scientific
                         : std::chars_format::general;
}

// Writes a finite number that is not negative, and returns the end of its text. `room` must be large enough.
template <class Real>
char* write_digits(std::span<char> room, const Conversion& conversion, Real number) {
  char* const begin = room.data();
  char* const limit = begin + room.size();
  const char letter = lower_case(conversion.letter);
  const int precision = conversion.precision.value;
  char* const end =
      conversion.alternate || letter == 'a'
          ? print_real(begin, limit, letter, conversion.alternate, precision, number)
          : real_to_chars(begin, limit, number, style_for(letter), precision < 0 ? 6 : precision);
  if (is_capital(conversion.letter)) std::transform(begin, end, begin, ascii::to_upper);
  return end;
}

template <class Real>
void write_any_real(Text& out, const Conversion& conversion, Real number) {
  const bool capital = is_capital(conversion.letter);
  const std::string_view sign = sign_for(conversion, std::signbit(number));
  if (!std::isfinite(number)) {
    const std::string_view word = std::isnan(number) ? (capital ? "NAN" : "nan") : (capital ? "INF" : "inf");
    return write_number_parts(out, conversion, sign, 0, word, false);
  }
  char local[512];
  std::span<char> room = local;
  std::unique_ptr<char[]> large;
  const auto needed = static_cast<std::size_t>(std::numeric_limits<Real>::max_exponent10 +
                                               std::max(conversion.precision.value, 0) + 64);
  if (needed > room.size()) {
    large.reset(new (std::nothrow) char[needed]);
    if (large == nullptr) return out.append(kCutMark);
    room = {large.get(), needed};
  }
  const std::string_view digits(room.data(), write_digits(room, conversion, std::abs(number)));
  if (lower_case(conversion.letter) != 'a') return write_number_parts(out, conversion, sign, 0, digits, true);
  const char prefix[] = {sign.empty() ? '\0' : sign[0], '0', capital ? 'X' : 'x'};
  write_number_parts(out, conversion, std::string_view(prefix, 3).substr(1 - sign.size()), 0, digits, true);
}

}  // namespace

void write_integer(Text& out, const Conversion& conversion, WidestInteger bits, std::size_t size,
                   bool is_signed) {
  const char letter = conversion.letter;
  const unsigned base = letter == 'o' ? 8 : lower_case(letter) == 'x' ? 16 : 10;
  const bool negative = is_signed && base == 10 && bits >> (8 * sizeof bits - 1) != 0;
  if (negative) {
    bits = -bits;
  } else if (size < sizeof bits) {
    bits &= (WidestInteger{1} << 8 * size) - 1;
  }
  char room[3 * sizeof bits];
  char* begin = std::end(room);
  const char* const figures = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  for (WidestInteger rest = bits; rest != 0; rest /= base) *--begin = figures[rest % base];
  const std::string_view digits(begin, std::end(room));

  const int precision = conversion.precision.value;
  std::size_t least = precision < 0 ? 1 : static_cast<std::size_t>(precision);
  if (conversion.alternate && base == 8) least = std::max(least, digits.size() + 1);
  std::string_view prefix = negative || letter == 'd' || letter == 'i' ? sign_for(conversion, negative) : "";
  if (conversion.alternate && base == 16 && bits != 0) prefix = letter == 'X' ? "0X" : "0x";
  write_number_parts(out, conversion, prefix, least - std::min(least, digits.size()), digits, precision < 0);
}

void write_real(Text& out, const Conversion& conversion, double number) {
  write_any_real(out, conversion, number);
}

void write_real(Text& out, const Conversion& conversion, long double number) {
  write_any_real(out, conversion, number);
}

void write_bare_real(Text& out, char letter, int precision, double number) {
  char room[std::numeric_limits<double>::max_exponent10 + 16];
  out.append({room, real_to_chars(room, std::end(room), number, style_for(letter), precision)});
}

void write_padded(Text& out, const Conversion& conversion, std::string_view text) {
  write_number_parts(out, conversion, "", 0, text, false);
}

}  // namespace upshot::internal::v2
