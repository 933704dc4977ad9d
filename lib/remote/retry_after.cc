#include "remote/retry_after.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "text/ascii.h"
#include "upshot/request.h"

namespace upshot::internal::v2 {
namespace {

namespace chrono = std::chrono;

// The forms of a date, after the name of the weekday. The letters d, y, h, m and s stand for the digits of
// the day, year, hour, minute and second, and b for the month's name. The day's first digit may be a space.
constexpr std::string_view kDateForms[] = {
    ", dd bbb yyyy hh:mm:ss GMT",
    ", dd-bbb-yy hh:mm:ss GMT",
    " bbb dd hh:mm:ss yyyy",
};

std::optional<chrono::sys_seconds> read_date(std::string_view text, std::string_view form, chrono::year now) {
  if (text.size() != form.size()) return std::nullopt;
  for (std::size_t i = 0; i < form.size(); ++i) {
    const bool is_blank_digit = form.substr(i, 2) == "dd" && text[i] == ' ';
    if (form[i] == 'b' || is_blank_digit) continue;
    if (ascii::is_lower(form[i]) ? !ascii::is_digit(text[i]) : text[i] != form[i]) return std::nullopt;
  }
  const auto number = [&](char letter) {
    int value = 0;
    for (std::size_t i = form.find(letter); i <= form.rfind(letter); ++i) {
      if (text[i] != ' ') value = 10 * value + (text[i] - '0');
    }
    return value;
  };
  int year = number('y');
  if (form.find("yyyy") == std::string_view::npos) {  // A two-digit year is at most 50 years ahead.
    const int latest = static_cast<int>(now) + 50;
    year = latest - (latest - year) % 100;
  }
  const std::size_t month =
      std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec").find(text.substr(form.find('b'), 3));
  if (month == std::string_view::npos || month % 3 != 0) return std::nullopt;
  const auto date = chrono::year(year) / static_cast<int>(month / 3 + 1) / number('d');
  if (!date.ok() || number('h') > 23 || number('m') > 59 || number('s') > 60) return std::nullopt;
  return chrono::sys_days(date) + chrono::seconds(3600 * number('h') + 60 * number('m') + number('s'));
}

}  // namespace

PortableDetail retry_after_detail(std::int64_t milliseconds) {
  return {RetryAfter::spec.domain,
          RetryAfter::spec.reason,
          {{"milliseconds", std::to_string(std::max<std::int64_t>(milliseconds, 0))}}};
}

std::optional<PortableDetail> read_retry_after(std::string_view header) {
  header = ascii::trimmed(header);
  if (!header.empty() && std::ranges::all_of(header, ascii::is_digit)) {
    std::int64_t seconds = INT64_MAX;  // from_chars leaves this unchanged if the number is too large.
    std::from_chars(header.data(), header.data() + header.size(), seconds);
    return retry_after_detail(std::min<std::int64_t>(seconds, INT64_MAX / 1000) * 1000);
  }
  header.remove_prefix(std::min(header.find_first_of(", "), header.size()));
  const auto now = chrono::floor<chrono::milliseconds>(chrono::system_clock::now());
  for (const std::string_view form : kDateForms) {
    const auto date =
        read_date(header, form, chrono::year_month_day(chrono::floor<chrono::days>(now)).year());
    if (date) return retry_after_detail((*date - now).count());
  }
  return std::nullopt;
}

}  // namespace upshot::internal::v2
