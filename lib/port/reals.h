// Floating-point numbers to and from text, where standard libraries differ. The locale is ignored.
#pragma once

#include <algorithm>
#include <charconv>
#include <limits>
#include <string_view>
#include <type_traits>

#include "port/attempt.h"

namespace upshot::internal::v2 {

// Reads all of `text` as std::from_chars would, and says whether it could. libc++ has no from_chars for these
// types, and MinGW's version reads a long double as a double.
bool read_real(std::string_view text, float& number);
bool read_real(std::string_view text, double& number);
bool read_real(std::string_view text, long double& number);

// Writes a number with the C library's %a, %e, %f or %g, and returns the end of the text. `alternate` is the
// flag #. The buffer must be large enough. A negative precision counts as none. %a omits its "0x".
char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, double number);
char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, long double number);

// Whether std::to_chars can write a Number. macOS has it for reals only since 13.3, and libc++ writes a long
// double as a double.
#if defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__) && \
    __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ < 130300
template <class Number>
concept HasToChars = std::is_integral_v<Number>;
#elif defined(_LIBCPP_VERSION)
template <class Number>
concept HasToChars = !std::is_same_v<Number, long double>;
#else
template <class Number>
concept HasToChars = true;
#endif

// The overloads of real_to_chars() write what std::to_chars does, and return the end of the text. The buffer
// must be large enough.
template <HasToChars Number, class... Style>
char* real_to_chars(char* begin, char* limit, Number number, Style... style) {
  return std::to_chars(begin, limit, number, style...).ptr;
}

template <class Real>
  requires(!HasToChars<Real>)
char* real_to_chars(char* begin, char* limit, Real number, std::chars_format style, int precision) {
  const char letter = style == std::chars_format::fixed        ? 'f'
                      : style == std::chars_format::scientific ? 'e'
                                                               : 'g';
  return print_real(begin, limit, letter, false, precision, number);
}

// Writes the fewest digits that, correctly rounded, read back as the same number. For a few powers of two,
// std::to_chars finds a text that is one digit shorter.
template <class Real>
  requires(!HasToChars<Real>)
char* real_to_chars(char* begin, char* limit, Real number) {
  char* end = begin;
  for (int precision = 0; precision < std::numeric_limits<Real>::max_digits10; ++precision) {
    end = real_to_chars(begin, limit, number, std::chars_format::scientific, precision);
    Real read = 0;
    if (attempt([&] { return read_real({begin, end}, read); }, false) && read == number) break;
  }
  char* const mark = std::find(begin, end, 'e');
  if (mark == end) return end;
  int exponent = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
  const auto digits = static_cast<int>(std::count_if(begin, mark, [](char c) { return c >= '0'; }));
  const int decimals = std::max(digits - 1 - exponent, 0);
  const int fixed_size =
      (*begin == '-' ? 1 : 0) + std::max(exponent + 1, 1) + (decimals > 0 ? decimals + 1 : 0);
  return fixed_size <= end - begin ? real_to_chars(begin, limit, number, std::chars_format::fixed, decimals)
                                   : end;
}

}  // namespace upshot::internal::v2
