// What the other headers and the library may do with the inside of a Status.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>

#include "upshot/status.h"

namespace upshot::internal {

struct StatusAccess {
  static constexpr Rep rep(const Status& status) noexcept { return status.rep_; }
  static constexpr Rep take(Status& status) noexcept { return status.take(); }
  static constexpr Rep share(const Status& status) noexcept { return status.share(); }
  UPSHOT_INTERNAL_INLINE static constexpr Status adopt(Rep rep) noexcept { return Status::adopt(rep); }

  // Moves an error out, with one more place in its return trace. The source is marked last, so that the
  // compiler still knows its value in its destructor, and drops that.
  UPSHOT_INTERNAL_INLINE static Rep hop(Status& error, std::source_location where) noexcept {
    Rep rep = error.rep_;
    if (!try_hop(rep, where)) [[unlikely]] {
      rep = add_hop(rep, where);
    }
    error.rep_ = kMovedFrom;
    return rep;
  }
};

// The Internal error that stands in for an OK Status given where an error was needed.
UPSHOT_INTERNAL_API Rep ok_is_no_error(std::source_location origin) noexcept;

UPSHOT_INTERNAL_INLINE Status as_error(Status status, std::source_location origin) noexcept {
  return StatusAccess::adopt(status.ok() ? ok_is_no_error(origin) : StatusAccess::take(status));
}

// Prints `why` and the report to stderr, and aborts.
[[noreturn]] UPSHOT_INTERNAL_API void die(const char* why, const Status& status) noexcept;

}  // namespace upshot::internal

#pragma pop_macro("Status")
