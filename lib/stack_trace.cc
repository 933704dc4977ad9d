#include "upshot/stack_trace.h"

#include <cstdlib>
#include <cstring>

#include "chain.h"
#include "stack_access.h"
#include "symbolize.h"

namespace upshot {
namespace internal {

constinit std::atomic<Capture> capture_mode = Capture::kAskTheEnvironment;

namespace {

UPSHOT_INTERNAL_INLINE Rep add_stack_from(Rep error, const void* caller) {
  StackTrace trace;
  StackAccess::fill(trace, caller);
  return StackAccess::store(error, trace);
}

}  // namespace

_Unwind_Reason_Code StackAccess::step(_Unwind_Context* context, void* walk) {
  auto& [trace, first] = *static_cast<Walk*>(walk);
  int at_instruction = 0;
  const auto* const address = reinterpret_cast<const char*>(_Unwind_GetIPInfo(context, &at_instruction));
  if (address == nullptr || (first != nullptr && address != first)) return _URC_NO_REASON;
  first = nullptr;
  trace.cut_ = trace.size_ == StackTrace::kMaxFrames;
  if (trace.cut_) return _URC_END_OF_STACK;
  // A return address belongs to the line after the call, or even to the next function.
  trace.addresses_[trace.size_++] = at_instruction != 0 ? address : address - 1;
  return _URC_NO_REASON;
}

Rep StackAccess::store(Rep inner, const StackTrace& trace) noexcept {
  if (trace.empty()) return inner;
  const Argument addresses =
      pointer_argument(Kind::kText, static_cast<const void*>(trace.addresses_), trace.size_ * sizeof(void*));
  return new_layer(inner, head_of(Role::kStack, Code::Ok, kHasStack), nullptr,
                   {to_argument(trace.cut_), addresses});
}

StackTrace StackAccess::load(const Node& node) noexcept {
  const std::span<const Argument> arguments = arguments_of(node);
  StackTrace trace;
  trace.cut_ = arguments[0].integer != 0;
  trace.size_ = arguments[1].size / sizeof(void*);
  std::memcpy(static_cast<void*>(trace.addresses_), arguments[1].pointer, arguments[1].size);
  return trace;
}

// The first error asks the environment, so that errors made before main are covered too.
Rep capture_at_origin(Rep error, const void* caller) noexcept {
  if (Capture mode = capture_mode; mode == Capture::kAskTheEnvironment) {
    const char* const value = std::getenv("UPSHOT_BACKTRACE");  // NOLINT(concurrency-mt-unsafe)
    capture_mode.compare_exchange_strong(
        mode, value != nullptr && std::strcmp(value, "1") == 0 ? Capture::kOn : Capture::kOff);
  }
  return capture_mode == Capture::kOn ? add_stack_from(error, caller) : error;
}

UPSHOT_INTERNAL_NOINLINE Rep add_stack(Rep inner) noexcept {
  return inner == 0 || has_flag(inner, kHasStack) ? inner : add_stack_from(inner, UPSHOT_INTERNAL_CALLER);
}

}  // namespace internal

StackTrace Status::stack_trace() const noexcept {
  const internal::Node* const node = internal::find_node(rep_, internal::Role::kStack);
  return node != nullptr ? internal::StackAccess::load(*node) : StackTrace();
}

void capture_stack_traces(bool enabled) noexcept {
  internal::capture_mode = enabled ? internal::Capture::kOn : internal::Capture::kOff;
}

UPSHOT_INTERNAL_NOINLINE void StackTrace::fill() noexcept {
  internal::StackAccess::fill(*this, UPSHOT_INTERNAL_CALLER);
}

std::vector<StackTrace::Frame> StackTrace::frames() const { return internal::symbolize({addresses_, size_}); }

std::string StackTrace::to_string() const {
  std::string text;
  int number = 0;
  for (const Frame& frame : frames()) {
    const std::string name = frame.function.empty() ? "??" : frame.function;
    const std::string place = !frame.file.empty() ? upshot::format("at %s:%d", frame.file, frame.line)
                              : !frame.module.empty()
                                  ? upshot::format("in %s+%#x", frame.module, frame.offset)
                                  : upshot::format("at %p", frame.address);
    text += upshot::format("#%d %s %s\n", number++, name, place);
  }
  if (cut_) text += upshot::format("... [cut at %d frames]\n", kMaxFrames);
  return text;
}

}  // namespace upshot
