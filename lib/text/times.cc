#include "upshot/internal/format/times.h"

#include <chrono>

#include "text/text.h"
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
    if (unit.num == num && unit.den == den) return out.append(unit.symbol);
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
  char text[] = "0000-00-00T00:00:00.000000000";
  const auto put = [&](std::size_t last, auto number) {
    for (; number != 0; number /= 10) text[last--] = static_cast<char>('0' + number % 10);
  };
  put(3, int{date.year()});
  put(6, unsigned{date.month()});
  put(9, unsigned{date.day()});
  put(12, in_day / 3600);
  put(15, in_day / 60 % 60);
  put(18, in_day % 60);
  put(28, nanoseconds);
  // The fraction has 0, 3, 6 or 9 digits.
  out.append({text, nanoseconds == 0               ? 19U
                    : nanoseconds % 1'000'000 == 0 ? 23U
                    : nanoseconds % 1000 == 0      ? 26U
                                                   : 29U});
  out.append("Z");
  return true;
}

}  // namespace upshot::internal::v2
