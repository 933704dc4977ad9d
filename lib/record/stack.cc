#include "record/stack.h"

#include <cstdlib>
#include <cstring>

#include "record/node.h"

namespace upshot::internal::v2 {

constinit std::atomic<Capture> capture_mode = Capture::kAskTheEnvironment;

Rep add_stack_layer(Rep inner, const Unwinding& stack) noexcept {
  if (stack.size == 0) return inner;
  const Argument addresses = pointer_argument(Kind::kText, static_cast<const void*>(stack.addresses.data()),
                                              stack.size * sizeof(void*));
  return layer_with(inner, Head(Role::kStack, kHasStack), nullptr, nullptr, nullptr, to_argument(stack.cut),
                    addresses, to_argument(stack.loads));
}

StackTrace StackAccess::load(const Node& node) noexcept {
  const std::span<const Argument> arguments = arguments_of(node);
  StackTrace trace;
  trace.cut_ = arguments[0].integer != 0;
  trace.loads_ = static_cast<std::uint32_t>(arguments[2].integer);
  trace.size_ = arguments[1].size / sizeof(void*);
  std::memcpy(static_cast<void*>(trace.addresses_), arguments[1].pointer, arguments[1].size);
  return trace;
}

// The environment is read when the first error is made, so that errors made before main are covered too.
bool captures_at_origin() noexcept {
  if (Capture mode = capture_mode; mode == Capture::kAskTheEnvironment) {
    const char* const value = std::getenv("UPSHOT_BACKTRACE");  // NOLINT(concurrency-mt-unsafe)
    capture_mode.compare_exchange_strong(
        mode, value != nullptr && std::strcmp(value, "1") == 0 ? Capture::kOn : Capture::kOff);
  }
  return capture_mode == Capture::kOn;
}

UPSHOT_INTERNAL_NOINLINE Rep add_stack(Rep inner) noexcept {
  return inner == 0 || has_flag(inner, kHasStack) ? inner : with_stack(inner, UPSHOT_INTERNAL_CALLER);
}

}  // namespace upshot::internal::v2
