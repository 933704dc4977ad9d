// Floating-point numbers to and from text, where standard libraries differ. Neither follows the locale.
#pragma once

#include <charconv>
#include <string_view>

namespace upshot::internal::v2 {

// Reads all of `text`, as std::from_chars would. libc++ lacks that, and MinGW's reads a long double as a
// double.
bool read_real(std::string_view text, float& number);
bool read_real(std::string_view text, double& number);
bool read_real(std::string_view text, long double& number);

// Has the C library write a number for %a, %e, %f or %g, with or without the flag #, and returns the end. The
// room must be enough. A negative precision counts as none, and the "0x" of %a is left out.
char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, double number);
char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, long double number);

// As std::to_chars, given room enough, and returns the end.
template <class Real, class... Style>
char* real_to_chars(char* begin, char* limit, Real number, Style... style) {
  return std::to_chars(begin, limit, number, style...).ptr;
}

#ifdef _LIBCPP_VERSION
// libc++ writes a long double as a double. The first of these writes the fewest digits that read back.
char* real_to_chars(char* begin, char* limit, long double number);
char* real_to_chars(char* begin, char* limit, long double number, std::chars_format style, int precision);
#endif

}  // namespace upshot::internal::v2
