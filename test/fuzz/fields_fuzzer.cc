// Reading a field from text, through as<E>().
#include <cerrno>
#include <cmath>
#include <type_traits>
#include <utility>

#include "properties.h"

namespace {

template <class T>
struct Holds {
  T value;
  static constexpr upshot::ErrorSpec spec{
      .format = "%v", .domain = "d", .reason = "HOLDS", .fields = "value"};
};

template <class T>
std::optional<T> read(std::string_view text) {
  const upshot::PortableError sent{.details = {{"d", "HOLDS", {{"value", std::string(text)}}}}};
  const std::optional<Holds<T>> found = upshot::from_portable(sent).as<Holds<T>>();
  return found ? std::optional(found->value) : std::nullopt;
}

// Plain digits match exactly when they fit, as the C library sees it. A real that matches has that value.
template <class T>
void check_integer(const std::string& text) {
  if (text.find_first_of(".eE") != std::string::npos) {
    char* end = nullptr;
    const long double real = std::strtold(text.c_str(), &end);
    const std::optional<T> number = read<T>(text);
    return require(!number ||
                   (static_cast<long double>(*number) == real && end == text.c_str() + text.size()));
  }
  const std::size_t sign = std::is_signed_v<T> && text.starts_with('-') ? 1 : 0;
  std::optional<T> expected;
  if (text.size() > sign && text.find_first_not_of("0123456789", sign) == std::string::npos) {
    const auto take = [&](auto number) {
      if (errno == 0 && std::in_range<T>(number)) expected = static_cast<T>(number);
    };
    errno = 0;
    sign != 0 ? take(std::strtoll(text.c_str(), nullptr, 10))
              : take(std::strtoull(text.c_str(), nullptr, 10));
  }
  require(read<T>(text) == expected);
}

// A number that matches is the one that the C library reads, and crosses again unchanged.
template <class T>
void check_real(const std::string& text, T (*reference)(const char*, char**)) {
  const std::optional<T> number = read<T>(text);
  if (!number || std::isnan(*number)) return;
  require(*number == reference(text.c_str(), nullptr));
  require(read<T>(upshot::to_portable(Holds<T>{*number}).details[0].fields[0].second) == number);
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string text(input);
  check_integer<std::int8_t>(text);
  check_integer<std::uint16_t>(text);
  check_integer<std::int32_t>(text);
  check_integer<std::int64_t>(text);
  check_integer<std::uint64_t>(text);
  check_real<float>(text, std::strtof);
  check_real<double>(text, std::strtod);
  check_real<long double>(text, std::strtold);
  require(read<bool>(text) ==
          (text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt));
  require(read<upshot::RequestErrorCode>(text).has_value() == read<std::uint32_t>(text).has_value());
  require(read<std::string>(text) == text);
}
