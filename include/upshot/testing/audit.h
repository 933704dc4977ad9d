// Finds error handling that is wrong, with no change to the code under test. Compile the whole test program
// with -DUPSHOT_AUDIT, and link the ordinary library.
//
//   const upshot::testing::Audit audit = upshot::testing::fail_each_step([&] { return save(model, path); });
//   std::cout << audit;
//   CHECK(!audit.steps.empty());
//   CHECK(audit.count(upshot::testing::Fate::Swallowed) == 0);
//
// The audit makes each step fail in turn, and follows what becomes of the error. A step is a macro of try.h
// that passes up a Status, or a check whose error is a Status.
#pragma once

#ifndef UPSHOT_AUDIT
#error \
    "upshot/testing/audit.h needs -DUPSHOT_AUDIT, for every file of the test program and of the code under test"
#endif

#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <chrono>
#include <cstddef>
#include <iosfwd>
#include <vector>

#include "upshot/testing/internal/audit_step.h"
#include "upshot/upshot.h"

#ifdef __cpp_exceptions
#include "upshot/exception.h"
#endif

namespace upshot::testing {

struct Audit {
  std::vector<Step> steps;  // In the order in which they were first reached. audit_step.h has Step and Fate.
  Status clean;             // The outcome of the first run, in which no step was failed.

  [[nodiscard]] std::size_t count(Fate fate) const noexcept {
    std::size_t found = 0;
    for (const Step& step : steps) found += step.fate == fate ? 1 : 0;
    return found;
  }

  // Prints a table, with the worst fates first. Steps whose errors one function drops are listed as one
  // finding.
  friend std::ostream& operator<<(std::ostream& out, const Audit& audit) {
    return internal::print_audit(out, audit.steps.data(), audit.steps.size(), audit.clean);
  }
};

// Runs f once to find the steps that it passes, on any thread. Then runs f again for each of those steps, and
// makes that step fail the first time it is reached, with an error whose code is `code`. The failed step does
// not evaluate its operand, its condition, its error or anything streamed into it with <<.
//
// f returns a Status, a Result or nothing, and an exception is converted as by catching(). The side effects
// of f stay between runs. Only one audit can run at a time.
template <class F>
[[nodiscard]] Audit fail_each_step(F&& f, Code code = Code::Internal);

#if UPSHOT_INTERNAL_HAS_FORK
// The same, but each run is in a child process, so a run that crashes or takes longer than `limit` is only a
// finding. Outcomes and unread errors come back as if through to_portable(), so a typed error needs a name to
// be matched. A child has only the calling thread.
template <class F>
[[nodiscard]] Audit fail_each_step_forked(F&& f, std::chrono::milliseconds limit, Code code = Code::Internal);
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
