// Walks a stack by rules that were learnt from earlier walks, which takes a twentieth of the time of the
// system's unwinder. That unwinder makes the first walk through each call, and a rule is kept only if it
// foretold the step that the unwinder then took. A stack with any other frame is left to the unwinder whole.
#pragma once

#include "trace/frame_rule.h"

#ifdef UPSHOT_HAVE_FRAME_RULES

#include "trace/unwind.h"

namespace upshot::internal::v2 {

// The registers of a frame, as they will be when its call returns.
struct Registers {
  std::uintptr_t rip;
  std::uintptr_t rsp;
  std::uintptr_t rbp;

  bool operator==(const Registers&) const = default;
};

// Forgets all rules if a library has been loaded since they were learnt, since it may lie where another did.
// `loads` is what loads_so_far() has just returned.
void keep_rules_current(std::uint32_t loads) noexcept;

// Returns false, and leaves `unwinding` as it was, if it comes to a frame for which it has no rule.
bool walk_by_rules(Registers start, Unwinding& unwinding) noexcept;

// Learns rules from a walk of the system's unwinder, from the frame `start` on.
class Learner {
 public:
  explicit Learner(Registers start) noexcept : last_(start) {}

  void see(_Unwind_Context* context) noexcept;
  void see_end_of_stack() noexcept;

 private:
  enum { kBeforeStart, kLearning, kStopped } state_ = kBeforeStart;
  Registers last_;
  FrameRule rule_;  // For the step from `last_`.
  bool is_new_ = false;
};

}  // namespace upshot::internal::v2

#endif
