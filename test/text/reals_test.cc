// What macOS 12 has in place of std::to_chars, compared with that function.
#define __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__ 120000  // NOLINT
#include "port/reals.cc"                                      // NOLINT(bugprone-suspicious-include)

#include <bit>
#include <cstdint>
#include <random>

#include "support.h"

namespace {

template <class Real, class... Style>
bool agrees(Real number, Style... style) {
  static_assert(!upshot::internal::HasToChars<Real>);
  char ours[400];
  char theirs[400];
  return std::string_view(ours, upshot::internal::real_to_chars(ours, std::end(ours), number, style...)) ==
         std::string_view(theirs, std::to_chars(theirs, std::end(theirs), number, style...).ptr);
}

TEST_CASE("without to_chars, a real number has the same text") {
  using enum std::chars_format;
  const auto check = [](auto number) {
    CAPTURE(number);
    CHECK((agrees(number) && agrees(number, fixed, 2) && agrees(number, scientific, 0) &&
           agrees(number, general, 6)));
  };
  for (const double number : {0.0, -0.0, 0.1, 1.0, 100.0, 1e5, 123456.0, 1e-4, 1e23, 5e-324, HUGE_VAL})
    check(number);
  std::mt19937_64 random(12);
  for (int i = 0; i < 2000; ++i) {
    check(std::bit_cast<double>(random()));
    check(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
    check(static_cast<double>(random() % 10'000'000) / 1000);
  }
}

}  // namespace
