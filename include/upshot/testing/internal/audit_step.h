// What testing/audit.h shares with the library, which is built without UPSHOT_AUDIT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

#include "upshot/status.h"

namespace upshot::testing {

// What became of the error with which a step was failed.
enum class Fate {
  Returned,    // The outcome holds the error: as itself, a cause, a joined error or what also() added.
  Replaced,    // The run failed, but its outcome does not hold the error.
  Swallowed,   // The run succeeded.
  NotReached,  // This run never reached the step.
  Crashed,     // The child process ended before the function did.
  Hung,        // The child process was killed at the time limit.
};

UPSHOT_INTERNAL_API std::ostream& operator<<(std::ostream& out, Fate fate);

// One step, and the outcome of the run in which it was failed.
struct Step {
  Location where;
  Fate fate = Fate::NotReached;
  Status outcome = {};
  // For Replaced and Swallowed, where the error's last copy was destroyed. The trace is empty if a copy
  // outlived the run.
  StackTrace dropped = {};
};

}  // namespace upshot::testing

namespace upshot::internal::v2 {

struct AuditPlan {
  Callback<Status&> run;  // Calls the function under test, and sets its argument to the outcome.
  Code code;
  bool forks = false;
  std::int64_t limit_in_milliseconds = 0;
};

// Gives `take` each step, and returns the outcome of the first run.
UPSHOT_INTERNAL_API Status run_audit(const AuditPlan& plan, Callback<const testing::Step&> take);

UPSHOT_INTERNAL_API std::ostream& print_audit(std::ostream& out, const testing::Step* steps,
                                              std::size_t count, const Status& clean);

struct UnreadList;
UPSHOT_INTERNAL_API UnreadList* start_collecting() noexcept;
UPSHOT_INTERNAL_API void stop_collecting(UnreadList* list) noexcept;
UPSHOT_INTERNAL_API void for_each_collected(const UnreadList& list, Callback<const Status&> take);

}  // namespace upshot::internal::v2
