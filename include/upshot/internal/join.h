// Passes the arguments of join() to lib/status/join.cc.
#pragma once

#include <source_location>
#include <type_traits>

#include "upshot/internal/callback.h"
#include "upshot/internal/typed/error_kinds.h"

namespace upshot::internal::v2 {

class Joiner;

// Calls add_parts, which calls add_status for each part, and returns their join.
UPSHOT_INTERNAL_API Status join_parts(Callback<Joiner&> add_parts) noexcept;
UPSHOT_INTERNAL_API void add_status(Joiner& joiner, const Status& status) noexcept;

// Status is still an incomplete type here, so the body names it through the template parameter Open.
template <class Part, class Open = Status>
void add_part(Joiner& joiner, const Part& part) noexcept {
  if constexpr (kIsResult<Part>) {
    internal::add_status(joiner, part.status({}));
  } else if constexpr (ClosedError<Part>) {
    internal::add_status(joiner, Open(part, std::source_location()));
  } else if constexpr (std::is_convertible_v<const Part&, Open>) {
    internal::add_status(joiner, part);
  } else if constexpr (Range<Part>) {
    for (const auto& each : part) internal::add_part(joiner, each);
  } else {
    static_assert(kNever<Part>, "join takes Statuses, Results, typed errors and ranges of them");
  }
}

}  // namespace upshot::internal::v2
