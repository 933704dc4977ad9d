// What testing/audit.h shares with the library, which is built without UPSHOT_AUDIT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>

#include "upshot/status.h"

namespace upshot::testing {

// What became of a run in which one step was failed.
enum class Fate {
  Returned,    // The outcome holds the error: as itself, a cause, a joined error or what also() added.
  Replaced,    // The run failed, but its outcome does not hold the error.
  Swallowed,   // The run succeeded.
  NotReached,  // This run never reached the step.
  Crashed,     // The child process ended before the function did.
  Hung,        // The child process was killed at the time limit.
  Leaked,      // AddressSanitizer found a leak in the child process.
  Damaged,     // The check after the run failed, crashed or hung. This outranks every other fate.
};

UPSHOT_INTERNAL_API std::ostream& operator<<(std::ostream& out, Fate fate);

// One step, and the outcome of the run in which it was failed.
struct Step {
  Location where;  // The place of a macro. It is empty for a file call.
  Fate fate = Fate::NotReached;
  Status outcome = {};
  // For Replaced and Swallowed, where the error's last copy was destroyed. The trace is empty if a copy
  // outlived the run, or if the audit lost sight of the error.
  StackTrace dropped = {};
  StackTrace path = {};   // The calls that led to the step.
  std::string call = {};  // The name of a file call, such as "fsync". It is "open" for open64 too.
  std::string file = {};  // The file of that call, in the clean run.
  // Names the step in an accepted file, and for UPSHOT_AUDIT_ONLY. With -g, and if the function starts no
  // threads, it stays the same from run to run and when lines move.
  std::string id = {};
  Status damage = {};         // For Damaged, the outcome of the check.
  bool is_last_time = false;  // Whether the step was failed the last of several times that it was reached.
  bool accepted = false;      // Whether the accepted file has this step, with this fate.
};

}  // namespace upshot::testing

namespace upshot::internal::v2 {

// Calls a function of the user's, and sets its argument to the outcome.
using Action = Callback<Status&>;

struct AuditPlan {
  Action run;
  const Action* set_up;  // These two may be null.
  const Action* check;
  Code code;
  const char* accepted;  // A path, or an empty text.
  bool forks;
  std::int64_t limit_in_milliseconds;
  void (*save_coverage)();
};

// What an audit knows besides its steps.
struct AuditNotes {
  bool has_check = false;
  bool left_out_paths = false;
  std::string lines = {};  // For the table. Each ends in a newline.
};

// Gives `take` each step, and returns the outcome of the clean run.
UPSHOT_INTERNAL_STRING_API Status run_audit(const AuditPlan& plan, AuditNotes& notes,
                                            Callback<const testing::Step&> take);

UPSHOT_INTERNAL_STRING_API bool has_passed(std::span<const testing::Step> steps, const Status& clean,
                                           const AuditNotes& notes) noexcept;
UPSHOT_INTERNAL_STRING_API std::ostream& print_audit(std::ostream& out, std::span<const testing::Step> steps,
                                                     const Status& clean, const AuditNotes& notes);

// Whether a file call is to fail. It acts on `path`, or on `descriptor` if that is null. This keeps errno.
UPSHOT_INTERNAL_API bool reach_file_call(const char* name, const char* path, int descriptor,
                                         const void* caller) noexcept;

struct UnreadList;
UPSHOT_INTERNAL_API UnreadList* start_collecting() noexcept;
UPSHOT_INTERNAL_API void stop_collecting(UnreadList* list) noexcept;
UPSHOT_INTERNAL_API void for_each_collected(const UnreadList& list, Callback<const Status&> take);

}  // namespace upshot::internal::v2
