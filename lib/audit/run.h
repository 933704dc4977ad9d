// One run of the function under audit, in this process.
#pragma once

#include <string_view>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

// A macro in the source, whichever instance of a template or copy of a function it is in.
struct StepPlace {
  Location where;
  unsigned column = 0;
  std::string_view text;
};

struct Run {
  testing::Step step;             // Of the first run, only the outcome.
  std::vector<StepPlace> places;  // Of the first run alone.
};

// Fails the step at `target`, or if that is null finds the places. Their strings last as long as the process.
Run run_here(const AuditPlan& plan, const StepPlace* target);

// An unread error is kept for its report, so if it holds the injected one, that counts as ending here.
void note_unread_drop(const Status& error) noexcept;

// run_here(), in a child process.
Run run_forked(const AuditPlan& plan, const StepPlace* target);

}  // namespace upshot::internal::v2
