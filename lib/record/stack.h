// Capturing a stack, and keeping it in an error.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>

#include "trace/unwind.h"
#include "upshot/stack_trace.h"
#include "upshot/status.h"

namespace upshot::internal::v2 {

struct StackAccess {
  static constexpr std::size_t kMaxFrames = StackTrace::kMaxFrames;

  // Captures the stack, starting at the function that the return address `first` points into.
  UPSHOT_INTERNAL_INLINE static void fill(StackTrace& trace, const void* first) noexcept {
    Unwinding unwinding{trace.addresses_, first};
    unwind(unwinding);
    trace.size_ = unwinding.size;
    trace.cut_ = unwinding.cut;
    trace.loads_ = unwinding.loads;
  }

  // Of more than kMaxFrames addresses, the innermost are kept.
  static StackTrace of(std::span<const void* const> addresses, std::uint32_t loads) noexcept {
    StackTrace trace;
    trace.size_ = std::min(addresses.size(), kMaxFrames);
    trace.cut_ = addresses.size() > kMaxFrames;
    trace.loads_ = loads;
    std::copy_n(addresses.begin(), trace.size_, trace.addresses_);
    return trace;
  }

  static StackTrace load(const Node& node) noexcept;
};

// Adds the stack to `inner` as a layer, and takes over the reference in `inner`.
Rep add_stack_layer(Rep inner, const Unwinding& stack) noexcept;

// Adds a stack trace that starts at `caller` to an error that has none. Takes over the reference in `error`.
UPSHOT_INTERNAL_INLINE Rep with_stack(Rep error, const void* caller) noexcept {
  const void* addresses[StackAccess::kMaxFrames];
  Unwinding unwinding{addresses, caller};
  unwind(unwinding);
  return add_stack_layer(error, unwinding);
}

enum class Capture : char { kOff, kOn, kAskTheEnvironment };

UPSHOT_INTERNAL_HIDDEN extern constinit std::atomic<Capture> capture_mode;

// Whether each new error gets a stack trace. may_capture_at_origin() is the quick test: false is final, but
// true must be confirmed by captures_at_origin().
inline bool may_capture_at_origin() noexcept {
  return capture_mode.load(std::memory_order_relaxed) != Capture::kOff;
}
bool captures_at_origin() noexcept;

}  // namespace upshot::internal::v2
