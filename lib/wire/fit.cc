#include "wire/fit.h"

#include <algorithm>
#include <utility>

#include "text/text.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kShortestMessage = 128;

void drop_oversized_details(PortableError& error, PortableError& alone, const Fits& fits) {
  drop_details(error, [&](const PortableDetail& detail, bool is_error) {
    alone.details = {detail};
    alone.error_detail = is_error ? std::optional<std::size_t>(0) : std::nullopt;
    return !fits(alone);
  });
  for (PortableError& inner : error.cause) drop_oversized_details(inner, alone, fits);
  for (PortableError& inner : error.joined) drop_oversized_details(inner, alone, fits);
}

// Each halve_ function removes about half of one kind of part, so that few calls of `fits` are needed. It
// returns whether there was anything to remove.

bool halve_debug_lines(PortableError& error) {
  bool any = !error.debug_lines.empty();
  error.debug_lines.resize(error.debug_lines.size() / 2);
  for (PortableError& inner : error.cause) any |= halve_debug_lines(inner);
  for (PortableError& inner : error.joined) any |= halve_debug_lines(inner);
  return any;
}

bool halve_causes(PortableError& error) {
  std::vector<PortableError*> causes;
  for (PortableError* at = &error; !at->cause.empty(); at = causes.back()) causes.push_back(&at->cause[0]);
  if (causes.size() > 2) {
    PortableError& placeholder = *causes[(causes.size() - 1) / 2];
    placeholder = {.code = placeholder.code, .message = kCutMessage};
  } else {
    error.cause.clear();
  }
  bool any = !causes.empty();
  for (PortableError& member : error.joined) any |= halve_causes(member);
  return any;
}

bool halve_joined(PortableError& error) {
  const std::size_t count = error.joined.size();
  error.joined.resize(count > 2 ? (count - 1) / 2 : 0);
  if (count > 2) error.joined.push_back({.code = error.code, .message = kCutMessage});
  return count != 0;
}

bool is_unknown(const PortableDetail& detail) {
  return is_own(detail, kGrpcDetail) || is_own(detail, kHttpProblem) || is_own(detail, kAbseilPayload);
}
bool is_not_about_the_request(const PortableDetail& detail) {
  return !is_about_the_request(detail.domain, detail.reason);
}
bool is_any(const PortableDetail& /*detail*/) { return true; }

// The older details are removed first, since as() finds the newest.
template <bool (*Chosen)(const PortableDetail&)>
bool halve_attached(PortableError& error) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < error.details.size(); ++i) {
    if (error.error_detail != i && Chosen(error.details[i])) ++count;
  }
  std::size_t dropped = 0;
  drop_details(error, [&](const PortableDetail& detail, bool is_error) {
    return !is_error && Chosen(detail) && 2 * dropped++ < count;
  });
  return count != 0;
}

bool drop_hint(PortableError& error) { return !std::exchange(error.hint, {}).empty(); }

bool take_until_it_fits(PortableError& error, const Fits& fits,
                        std::initializer_list<bool (*)(PortableError&)> reductions) {
  if (fits(error)) return true;
  for (const auto reduce : reductions) {
    while (reduce(error)) {
      if (fits(error)) return true;
    }
  }
  return false;
}

}  // namespace

void drop_details(PortableError& error, const std::function<bool(const PortableDetail&, bool)>& drop) {
  std::vector<PortableDetail> all = std::exchange(error.details, {});
  const std::optional<std::size_t> the_error = std::exchange(error.error_detail, std::nullopt);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (drop(all[i], the_error == i)) continue;
    if (the_error == i) error.error_detail = error.details.size();
    error.details.push_back(std::move(all[i]));
  }
}

bool make_fit(PortableError& error, const Fits& fits) {
  if (fits(error)) return true;
  PortableError alone{.code = error.code, .message = cut_text(error.message, kShortestMessage)};
  drop_oversized_details(error, alone, fits);
  if (take_until_it_fits(
          error, fits,
          {halve_debug_lines, halve_causes, halve_joined, halve_attached<is_unknown>, drop_hint})) {
    return false;
  }

  const std::string whole = std::exchange(error.message, alone.message);
  take_until_it_fits(error, fits, {halve_attached<is_not_about_the_request>, halve_attached<is_any>});
  std::size_t fitting = kShortestMessage;
  for (std::size_t too_long = whole.size() + 1; fitting + 1 < too_long;) {
    const std::size_t size = fitting + (too_long - fitting) / 2;
    // cut_text may return less when memory is short, so cutting to the same size again could give a longer
    // text. The text that fitted is therefore kept, and not just its size.
    std::string last_fitting = std::exchange(error.message, cut_text(whole, size));
    if (fits(error)) {
      fitting = size;
    } else {
      too_long = size;
      error.message = std::move(last_fitting);
    }
  }
  return false;
}

}  // namespace upshot::internal::v2
