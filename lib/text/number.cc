// Reads the numbers in the fields of a named error.
#include <charconv>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "port/attempt.h"
#include "port/reals.h"
#include "upshot/internal/typed/field_values.h"

namespace upshot::internal::v2 {
namespace {

template <class T>
bool read_integer(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

// JSON has one kind of number, so a peer may write 12 as "12.0" or "1.2e1". This function shifts the decimal
// point in the text, since a conversion to double could round the value.
template <class T>
bool read_whole_real(std::string_view text, T& value) {
  std::string digits(text.substr(0, text.find_first_of("eE")));
  int exponent = 0;
  if (digits.size() < text.size()) {
    const std::string_view power = text.substr(digits.size() + 1);
    const bool has_plus = power.starts_with('+') && !power.starts_with("+-");
    if (!read_integer(power.substr(has_plus ? 1 : 0), exponent)) return false;
  }
  std::int64_t zeros = exponent;  // How many zeros to append, or to remove if negative.
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    if (digits.find('-', point) != std::string::npos) return false;
    zeros -= std::ssize(digits.erase(point, 1)) - static_cast<std::int64_t>(point);
  }
  if (digits.find_first_not_of("-0") == std::string::npos) return read_integer(digits, value);
  for (; zeros < 0 && digits.ends_with('0'); ++zeros) digits.pop_back();
  return zeros >= 0 && zeros <= std::numeric_limits<T>::digits10 &&
         read_integer(digits.append(static_cast<std::size_t>(zeros), '0'), value);
}

template <class T>
bool parse_as(std::string_view text, void* number) {
  T value{};
  bool parsed = false;
  if constexpr (std::is_floating_point_v<T>) {
    attempt([&] { parsed = read_real(text, value); });
  } else {
    parsed = read_integer(text, value) || attempt([&] { return read_whole_real(text, value); }, false);
  }
  std::memcpy(number, &value, sizeof value);
  return parsed;
}

template <class... Ts>
bool parse_as_sized(std::string_view text, std::size_t size, void* number) {
  return ((sizeof(Ts) == size && parse_as<Ts>(text, number)) || ...);
}

}  // namespace

bool parse_number(std::string_view text, Kind kind, std::size_t size, void* number) noexcept {
  switch (kind) {
    case Kind::kBool:
      *static_cast<bool*>(number) = text == "true";
      return text == "true" || text == "false";
    case Kind::kChar:  // The sender's char may be signed or unsigned.
      return parse_as_sized<std::int8_t, std::uint8_t>(text, size, number);
    case Kind::kSigned:
      return parse_as_sized<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(text, size, number);
    case Kind::kUnsigned:
      return parse_as_sized<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(text, size, number);
    default:
      return kind != Kind::kSigned128 && kind != Kind::kUnsigned128 &&
             parse_as_sized<float, double, long double>(text, size, number);
  }
}

}  // namespace upshot::internal::v2
