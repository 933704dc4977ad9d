// Floating-point numbers to and from text, where standard libraries differ. The locale is ignored.
#pragma once

#include <charconv>
#include <string_view>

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

// Calls std::to_chars, and returns the end of the text. The buffer must be large enough.
template <class Real, class... Style>
char* real_to_chars(char* begin, char* limit, Real number, Style... style) {
  return std::to_chars(begin, limit, number, style...).ptr;
}

#ifdef _LIBCPP_VERSION
// libc++ writes a long double as a double, so these overloads replace its to_chars. The first writes the
// fewest digits that read back as the same number.
char* real_to_chars(char* begin, char* limit, long double number);
char* real_to_chars(char* begin, char* limit, long double number, std::chars_format style, int precision);
#endif

}  // namespace upshot::internal::v2
