#include "upshot/internal/format/times.h"

#include <chrono>

#include "upshot/internal/format/to_argument.h"

namespace upshot::internal::v2 {

void append_time_unit(Text& out, std::intmax_t num, std::intmax_t den) {
  static constexpr struct {
    std::intmax_t num;
    std::intmax_t den;
    const char* symbol;
  } kUnits[] = {{1, 1'000'000'000, "ns"}, {1, 1'000'000, "us"}, {1, 1'000, "ms"}, {1, 1, "s"},
                {60, 1, "min"},           {3'600, 1, "h"},      {86'400, 1, "d"}};
  for (const auto& unit : kUnits) {
    if (unit.num == num && unit.den == den) return static_cast<void>(append(out, unit.symbol));
  }
  append(out, den == 1 ? "[%d]s" : "[%d/%d]s", {to_argument(num), to_argument(den)});
}

bool append_utc(Text& out, std::int64_t seconds, std::int64_t nanoseconds) {
  namespace chrono = std::chrono;
  if (nanoseconds < 0) --seconds, nanoseconds += 1'000'000'000;
  const chrono::sys_seconds time{chrono::seconds(seconds)};
  const chrono::sys_days day = chrono::floor<chrono::days>(time);
  if (day < chrono::year(0) / 1 / 1 || day > chrono::year(9999) / 12 / 31) return false;

  const chrono::year_month_day date(day);
  const auto in_day = (time - day).count();
  append(
      out, "%04d-%02d-%02dT%02d:%02d:%02d",
      {to_argument(int{date.year()}), to_argument(unsigned{date.month()}), to_argument(unsigned{date.day()}),
       to_argument(in_day / 3600), to_argument(in_day / 60 % 60), to_argument(in_day % 60)});
  int digits = 9;
  for (; digits > 0 && nanoseconds % 1000 == 0; digits -= 3) nanoseconds /= 1000;
  append(out, digits > 0 ? ".%0*dZ" : "Z", {to_argument(digits), to_argument(nanoseconds)});
  return true;
}

}  // namespace upshot::internal::v2
