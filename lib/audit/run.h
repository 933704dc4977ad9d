// One run of the function under audit. The first run finds the steps, and each later run fails one of them.
#pragma once

#include <string_view>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

// Identifies a step by its place in the source, so all instances of a template and all copies of a function
// share their steps.
struct StepPlace {
  Location where;
  unsigned column = 0;
  std::string_view text;
};

struct Run {
  testing::Step step;             // The first run sets only the outcome.
  std::vector<StepPlace> places;  // Only the first run fills this.
};

// Runs the function in this process, and fails the step at `target`. If `target` is null, it lists the places
// of the steps instead. The strings in those places last as long as the process.
Run run_here(const AuditPlan& plan, const StepPlace* target);

// If `error` holds the injected error, records the current stack as the place where that was dropped. An
// unread error is kept alive to be reported, so its real destruction would come too late.
void note_unread_drop(const Status& error) noexcept;

// run_here(), in a child process.
Run run_forked(const AuditPlan& plan, const StepPlace* target);

}  // namespace upshot::internal::v2
