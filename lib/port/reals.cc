#include "port/reals.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <string>

#include "port/attempt.h"
#include "port/saved_errno.h"

namespace upshot::internal::v2 {
namespace {

// Of the C library's reader, only the decimal point follows the locale, so it is given a number without one.
template <class Real>
bool read_with(Real (*read)(const char*, char**), std::string_view text, Real& number) {
  constexpr std::string_view kDigits = "0123456789";
  const auto take_digits = [&] {
    const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
    text.remove_prefix(digits.size());
    return digits;
  };
  const auto take = [&](std::string_view letters) {
    const bool found = !text.empty() && letters.find(text[0]) != std::string_view::npos;
    if (found) text.remove_prefix(1);
    return found;
  };

  std::string plain = take("-") ? "-" : "";
  const bool is_word = text.find_first_of("iInN") == 0;
  if (is_word) {
    plain += text;
  } else {
    plain += take_digits();
    const std::string_view fraction = take(".") ? take_digits() : "";
    plain += fraction;
    int exponent = 0;
    if (take("eE")) {
      const bool negative = take("-");
      if (!negative) take("+");
      const std::string_view digits = take_digits();
      if (std::from_chars(digits.data(), digits.data() + digits.size(), exponent).ec != std::errc())
        return false;
      if (negative) exponent = -exponent;
    }
    if (!text.empty()) return false;
    plain += 'e' + std::to_string(exponent - static_cast<long long>(fraction.size()));
  }
  const SavedErrno saved;
  char* end = nullptr;
  number = read(plain.c_str(), &end);
  if (end != plain.c_str() + plain.size()) return false;
  const bool is_zero = plain[plain.find_first_not_of("-0")] == 'e';
  return is_word || is_zero || (std::isfinite(number) && std::fpclassify(number) != FP_ZERO);
}

}  // namespace

bool read_real(std::string_view text, float& number) { return read_with<float>(std::strtof, text, number); }
bool read_real(std::string_view text, double& number) { return read_with<double>(std::strtod, text, number); }
bool read_real(std::string_view text, long double& number) {
  return read_with<long double>(std::strtold, text, number);
}

#ifdef _LIBCPP_VERSION

char* real_to_chars(char* begin, char* limit, long double number, std::chars_format style, int precision) {
  const bool hex = style == std::chars_format::hex;
  const char* const format = hex                                      ? "%.*La"
                             : style == std::chars_format::fixed      ? "%.*Lf"
                             : style == std::chars_format::scientific ? "%.*Le"
                                                                      : "%.*Lg";
  std::snprintf(begin, static_cast<std::size_t>(limit - begin), format, precision, number);
  // The locale's decimal point may be several bytes. The "0x" is not wanted.
  char* end = begin;
  for (const char* from = begin; *from != 0; ++from) {
    if (*from == 'x') {
      --end;
    } else if (std::strchr("0123456789abcdefinp+-", *from) != nullptr) {
      *end++ = *from;
    } else if (end[-1] != '.') {
      *end++ = '.';
    }
  }
  return end;
}

// The style is scientific or hex.
char* real_to_chars(char* begin, char* limit, long double number, std::chars_format style) {
  if (style == std::chars_format::hex || !std::isfinite(number))
    return real_to_chars(begin, limit, number, style, -1);
  for (int precision = 0;; ++precision) {
    char* const end = real_to_chars(begin, limit, number, style, precision);
    long double read = 0;
    if (precision + 1 == std::numeric_limits<long double>::max_digits10 ||
        (attempt([&] { return read_real({begin, end}, read); }, false) && read == number)) {
      return end;
    }
  }
}

char* real_to_chars(char* begin, char* limit, long double number) {
  char* const end = real_to_chars(begin, limit, number, std::chars_format::scientific);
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

#endif

}  // namespace upshot::internal::v2
