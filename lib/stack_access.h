// Capturing a stack, and keeping it in an error.
#pragma once

#include <unwind.h>

#include <atomic>
#include <span>

#include "upshot/internal/node.h"
#include "upshot/stack_trace.h"

namespace upshot::internal {

struct StackAccess {
  struct Walk {
    StackTrace& trace;
    const void* first;  // Null once it has been reached.
  };

  static _Unwind_Reason_Code step(_Unwind_Context* context, void* walk);

  // From the frame that `first` returns to. It is inline because the unwinder pays for each frame between.
  UPSHOT_INTERNAL_INLINE static void fill(StackTrace& trace, const void* first) noexcept {
    Walk walk{trace, first};
    _Unwind_Backtrace(step, &walk);
  }

  // Puts a trace on an error, which it takes over.
  static Rep store(Rep inner, const StackTrace& trace) noexcept;
  static StackTrace load(const Node& node) noexcept;
};

enum class Capture : char { kOff, kOn, kAskTheEnvironment };

extern constinit std::atomic<Capture> capture_mode __attribute__((visibility("hidden")));

inline bool may_capture_at_origin() noexcept {
  return capture_mode.load(std::memory_order_relaxed) != Capture::kOff;
}

Rep capture_at_origin(Rep error, const void* caller) noexcept;

}  // namespace upshot::internal
