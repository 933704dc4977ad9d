#include "port/reals.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "port/saved_errno.h"

namespace upshot::internal::v2 {
namespace {

// strtod and its siblings take their decimal point from the locale, so the number is first rewritten without
// one: "1.25" becomes "125e-2".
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

template <class Real>
char* print_with(const char* length, char* begin, char* limit, char letter, bool alternate, int precision,
                 Real number) {
  char format[8];
  std::snprintf(format, sizeof format, "%%%s.*%s%c", alternate ? "#" : "", length, letter);
  if (std::snprintf(begin, static_cast<std::size_t>(limit - begin), format, precision, number) < 0)
    return begin;
  // A byte that cannot be part of a number belongs to the locale's decimal point, which may have several.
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

}  // namespace

bool read_real(std::string_view text, float& number) { return read_with<float>(std::strtof, text, number); }
bool read_real(std::string_view text, double& number) { return read_with<double>(std::strtod, text, number); }
bool read_real(std::string_view text, long double& number) {
  return read_with<long double>(std::strtold, text, number);
}

char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, double number) {
  return print_with("", begin, limit, letter, alternate, precision, number);
}
char* print_real(char* begin, char* limit, char letter, bool alternate, int precision, long double number) {
  return print_with("L", begin, limit, letter, alternate, precision, number);
}

}  // namespace upshot::internal::v2
