// Prints durations and time points. They are recognised by their members and through argument-dependent
// lookup, so that no user has to parse <chrono>, and so that they print alike whichever headers are included.
#pragma once

#include <cstdint>
#include <type_traits>

#include "upshot/internal/format/argument.h"

namespace upshot::internal::v2 {

// Appends the symbol of a unit of num / den seconds, such as "ms".
UPSHOT_INTERNAL_API void append_time_unit(Text& out, std::intmax_t num, std::intmax_t den);
// Appends a Unix time as RFC 3339 does. Returns false, and appends nothing, unless its year is 0 to 9999.
UPSHOT_INTERNAL_API bool append_utc(Text& out, std::int64_t seconds, std::int64_t nanoseconds);

template <class T>
concept Duration = requires(const T& duration) {
  typename T::period;
  duration_cast<T>(duration);
};

template <class T>
concept TimePoint = Duration<typename T::duration> && requires(const T& time) {
  requires std::is_same_v<decltype(time_point_cast<typename T::duration>(time)), T>;
};

// A time point of the system's or the files' clock. utc_clock has to_sys() too, but it counts leap seconds.
template <class T>
concept CalendarTime = TimePoint<T> && (requires { T::clock::to_time_t({}); } || requires(const T& time) {
                         T::clock::to_sys(time);
                       }) && !requires(const T& time) { get_leap_second_info(time); };

// The duration in whole units of 1 / PerSecond seconds.
template <std::intmax_t PerSecond, template <class, class> class Span, class Count,
          template <std::intmax_t, std::intmax_t> class Ratio, std::intmax_t Num, std::intmax_t Den>
auto in_units(Span<Count, Ratio<Num, Den>> duration) {
  return duration_cast<Span<std::int64_t, Ratio<1, PerSecond>>>(duration);
}

// Returns false if the time is too far from the present to have a date.
template <class T>
bool print_calendar_time(Text& out, const T& time) {
  using Clock = typename T::clock;
  const auto since_epoch = time.time_since_epoch();
  const double rough_seconds = static_cast<double>(since_epoch.count()) * T::period::num / T::period::den;
  if (!(rough_seconds > -1e12 && rough_seconds < 1e12)) return false;

  std::int64_t epoch = 0;
  if constexpr (requires { Clock::to_time_t({}); }) {
    epoch = Clock::to_time_t({});
  } else {
    epoch = internal::in_units<1>(Clock::to_sys(typename Clock::time_point()).time_since_epoch()).count();
  }
  const auto seconds = internal::in_units<1>(since_epoch);
  return internal::append_utc(out, epoch + seconds.count(),
                              internal::in_units<1'000'000'000>(since_epoch - seconds).count());
}

}  // namespace upshot::internal::v2
