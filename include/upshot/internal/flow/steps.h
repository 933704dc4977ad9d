// With UPSHOT_AUDIT, each macro first asks whether the audit wants it to fail. Without it, this changes
// nothing.
#pragma once

#include <source_location>

#include "upshot/internal/audit_hooks.h"

namespace upshot::internal::v2 {

// What is kept for one macro, in one instance of its function.
struct StepState {
  bool is_open;       // If not, it is no step.
  unsigned last_run;  // The library's, so that a loop costs little.
};

// The error for a step to fail with, or 0. Its text tells it from others that begin at the same place.
UPSHOT_INTERNAL_API Rep reach_step(StepState& state, std::source_location where, const char* text) noexcept;

}  // namespace upshot::internal::v2

#if UPSHOT_INTERNAL_AUDITS
#pragma push_macro("Status")
#undef Status

#include <type_traits>

#include "upshot/internal/flow/check.h"
#include "upshot/internal/flow/propagate.h"

namespace upshot::internal::v2 {

// One macro, in one instance of its function, which declares the Tag.
//
// Whether it is a step depends on a type that is known only after its operand, since decltype cannot take a
// co_await. So the code there instantiates `opened`, which sets the flag before main.
template <class Tag>
struct UPSHOT_INTERNAL_HIDDEN StepAt {
  static constexpr Rep reach(const char* text,
                             std::source_location where = std::source_location::current()) noexcept {
    return std::is_constant_evaluated() || !state.is_open ? 0 : reach_step(state, where, text);
  }

  template <class Operand>
  static constexpr void has_operand(const Operand& /*operand*/) noexcept {
    if constexpr (OpenError<ErrorIn<Operand>>) static_cast<void>(&opened);
  }

  template <class AnyFailure>
  static constexpr AnyFailure&& has_failure(AnyFailure&& failure) noexcept {
    if constexpr (std::is_same_v<AnyFailure, Failure>) static_cast<void>(&opened);
    return static_cast<AnyFailure&&>(failure);
  }

  static inline constinit StepState state = {};
  static inline const bool opened = state.is_open = true;
};

struct AnyClosedError {
  template <ClosedError E>
  operator E() const;
};

// What a step returns. It compiles in a function with a closed set too, where it is never reached.
class Injected : FailureTag {
 public:
  explicit Injected(Rep error) noexcept : failure_(error) {}
  template <class... Args>
  Injected(Rep error, const Format<Args...>& format, const Args&... args) noexcept
      : failure_(internal::make_context<Args...>(error, format, args...)) {}

  Injected&& to_return() noexcept { return static_cast<Injected&&>(*this); }
  Rep take() noexcept { return failure_.take(); }

  template <CanReturnAnError<AnyClosedError> R>
  operator R() && {
    if constexpr (OpenError<ErrorTypeFor<R, AnyClosedError>>) {
      return failure_.template to<R>();
    } else {
      internal::die("the audit cannot fail a step in a function with a closed set", Status());
    }
  }

 private:
  Failure failure_;
};

}  // namespace upshot::internal::v2

// g++ 12 miscompiles a co_await in one arm of ?:, so a step is an `if`. Its `else` makes the macro one
// statement that pieces can follow, and is harmless under a user's own `if`.
UPSHOT_INTERNAL_ALLOW_DANGLING_ELSE

// Clang warns of an empty struct in an extern "C" function.
#define UPSHOT_INTERNAL_TAG(name)            \
  struct UPSHOT_INTERNAL_PASTE(name, _tag) { \
    char byte;                               \
  }
#define UPSHOT_INTERNAL_STEP(name) ::upshot::internal::StepAt<UPSHOT_INTERNAL_PASTE(name, _tag)>
#define UPSHOT_INTERNAL_ERROR(name) UPSHOT_INTERNAL_PASTE(name, _error)
// A const number would be initialised while compiling, where reach() gives 0.
#define UPSHOT_INTERNAL_REACH(name, text) \
  ::upshot::internal::Rep UPSHOT_INTERNAL_ERROR(name) = UPSHOT_INTERNAL_STEP(name)::reach(text)
#define UPSHOT_INTERNAL_INJECTED(name, ...) \
  ::upshot::internal::Injected(UPSHOT_INTERNAL_ERROR(name) __VA_OPT__(, ) __VA_ARGS__)

// The rest are the macros of propagate.h and check.h, with the step before them.
// clang-format off

#define UPSHOT_INTERNAL_HOLD_STEP(action, name, context, ...)                                                 \
  UPSHOT_INTERNAL_TAG(name);                                                                                  \
  if (UPSHOT_INTERNAL_REACH(name, #__VA_ARGS__))                                                              \
    action(UPSHOT_INTERNAL_INJECTED(name, UPSHOT_INTERNAL_ALL context));                                      \
  UPSHOT_INTERNAL_HOLD(name, __VA_ARGS__);                                                                    \
  UPSHOT_INTERNAL_STEP(name)::has_operand(name);                                                              \
  if (::upshot::internal::failed(name)) { action(UPSHOT_INTERNAL_PASS_UP(name, UPSHOT_INTERNAL_ALL context)); }

#undef UPSHOT_INTERNAL_TRY
#define UPSHOT_INTERNAL_TRY(name, context, ...)                                   \
  ::upshot::internal::arrive(__extension__({                                      \
    UPSHOT_INTERNAL_HOLD_STEP(UPSHOT_INTERNAL_RETURN, name, context, __VA_ARGS__) \
    ::upshot::internal::carry(name);                                              \
  }))

#undef UPSHOT_INTERNAL_ASSIGN_OR_RETURN
#define UPSHOT_INTERNAL_ASSIGN_OR_RETURN(action, name, lhs, context, ...) \
  UPSHOT_INTERNAL_NEEDS_BRACES(name);                                     \
  UPSHOT_INTERNAL_HOLD_STEP(action, name, context, __VA_ARGS__)           \
  UPSHOT_INTERNAL_TARGET(lhs) = ::upshot::internal::take_value(name)

#undef UPSHOT_INTERNAL_RETURN_IF_ERROR
#define UPSHOT_INTERNAL_RETURN_IF_ERROR(action, name, context, ...)                                       \
  if (UPSHOT_INTERNAL_TAG(name); UPSHOT_INTERNAL_REACH(name, #__VA_ARGS__))                               \
    action(UPSHOT_INTERNAL_INJECTED(name, UPSHOT_INTERNAL_ALL context));                                  \
  else for (auto name = ::upshot::internal::without_value(__VA_ARGS__); ::upshot::internal::failed(name); \
            UPSHOT_INTERNAL_STEP(name)::has_operand(name))                                                \
    action(UPSHOT_INTERNAL_PASS_UP(name, UPSHOT_INTERNAL_ALL context))

#undef UPSHOT_INTERNAL_CHECK_AS
#define UPSHOT_INTERNAL_CHECK_AS(name, action, loop, outcome, text, ...) \
  if (UPSHOT_INTERNAL_TAG(name); UPSHOT_INTERNAL_REACH(name, text))      \
    action(UPSHOT_INTERNAL_INJECTED(name));                              \
  else for loop                                                          \
    action(UPSHOT_INTERNAL_STEP(name)::has_failure(                      \
        ::upshot::internal::CheckSite(::std::source_location::current(), text).fail_with(outcome __VA_OPT__(, ) __VA_ARGS__)))

// clang-format on

#pragma pop_macro("Status")
#endif
