// Finds error handling that is wrong, with no change to the code under test. Compile the whole test program
// with -DUPSHOT_AUDIT, and link the ordinary library.
//
//   const upshot::testing::Audit audit = upshot::testing::fail_each_step([&] { return save(model, path); });
//   std::cout << audit;
//   CHECK(audit.passed());
//
// The audit makes each step fail in turn, and follows what becomes of the run. A step is one call path to a
// macro whose error is a Status, or with audit_io.h to a file call. Two variables of the environment change
// what it does:
//
//   UPSHOT_AUDIT_ONLY=id    fails only that step, in this process, and stops a debugger there
//   UPSHOT_AUDIT_ACCEPT=1   rewrites the accepted file with all findings, if the clean run succeeded
#pragma once

#ifndef UPSHOT_AUDIT
#error \
    "upshot/testing/audit.h needs -DUPSHOT_AUDIT, for every file of the test program and of the code under test"
#endif

#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <vector>

#include "upshot/upshot.h"

#include "upshot/testing/internal/audit_action.h"
#include "upshot/testing/internal/audit_step.h"

#ifdef __cpp_exceptions
#include "upshot/exception.h"
#endif

namespace upshot::testing {

struct AuditOptions {
  Code code = Code::Internal;  // The code of the error with which a macro is failed.
  // `set_up` is called before each run and `check` after it, the clean run included. Each returns a Status, a
  // Result or nothing, and has no steps. In a forked audit each has a child of its own, and `check` is also
  // called after a crash or a hang.
  internal::AuditAction set_up = {};
  internal::AuditAction check = {};
  // A text file of the steps that someone has judged harmless, for this audit alone. A missing file accepts
  // nothing.
  std::filesystem::path accepted = {};
};

struct Audit {
  std::vector<Step> steps;  // In the order in which they were first reached. audit_step.h has Step and Fate.
  // The outcome of the clean run, which is the first, and fails no step. If `set_up` fails, or the clean run
  // leaks or fails its check, this holds that error, and no further step is failed.
  Status clean;
  internal::AuditNotes notes = {};

  // Whether the clean run succeeded, a step was failed, no path was left out, and each step is Returned,
  // NotReached or accepted. With a `check`, a Swallowed file call passes too, unless it is a sync.
  [[nodiscard]] bool passed() const noexcept { return internal::has_passed(steps, clean, notes); }

  [[nodiscard]] std::size_t count(Fate fate) const noexcept {
    std::size_t found = 0;
    for (const Step& step : steps) found += step.fate == fate ? 1 : 0;
    return found;
  }

  // Prints a table, with the worst fates first. Steps with the same fate and cause are one finding, of which
  // the first few are shown.
  friend std::ostream& operator<<(std::ostream& out, const Audit& audit) {
    return internal::print_audit(out, audit.steps, audit.clean, audit.notes);
  }
};

// Runs f once to find its steps, on any thread. Then runs f again for each step, and makes that step fail the
// first time it is reached. If it was reached several times, one more run fails it the last time. At most 256
// paths to one place are steps. A macro that is failed does not evaluate its operand, its condition, its
// error or its pieces.
//
// f returns a Status, a Result or nothing, and an exception is converted as by catching(). The side effects
// of f stay between runs. Only one audit can run at a time.
template <class F>
[[nodiscard]] Audit fail_each_step(F&& f, Code code = Code::Internal);
template <class F>
[[nodiscard]] Audit fail_each_step(F&& f, const AuditOptions& options);

#if UPSHOT_INTERNAL_HAS_FORK
// The same, but each run is in a child process, so a run that crashes or takes longer than `limit` is only a
// finding. Outcomes and unread errors come back as if through to_portable(), so a typed error needs a name to
// be matched. A child has only the calling thread.
template <class F>
[[nodiscard]] Audit fail_each_step_forked(F&& f, std::chrono::milliseconds limit, Code code = Code::Internal);
template <class F>
[[nodiscard]] Audit fail_each_step_forked(F&& f, std::chrono::milliseconds limit,
                                          const AuditOptions& options);
#endif

// An error is unread if its last copy is destroyed before anyone has asked about it, called ignore(), thrown
// it or converted it at a boundary. While an UnreadErrors lives, it collects the unread errors of all
// threads. If several live, the newest collects them, and if none does, their reports go to stderr.
class UnreadErrors {
 public:
  UnreadErrors() noexcept : list_(internal::start_collecting()) {}
  UnreadErrors(const UnreadErrors&) = delete;
  UnreadErrors& operator=(const UnreadErrors&) = delete;
  ~UnreadErrors() { internal::stop_collecting(list_); }

  // The unread errors so far, in the order in which they were destroyed.
  [[nodiscard]] std::vector<Status> errors() const {
    std::vector<Status> errors;
    internal::for_each_collected(*list_, [&](const Status& error) { errors.push_back(error); });
    return errors;
  }

 private:
  internal::UnreadList* list_;
};

}  // namespace upshot::testing

#include "upshot/testing/internal/audit_runs.h"

#pragma pop_macro("Status")
