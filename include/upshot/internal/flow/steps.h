// The audit's part of the macros. With UPSHOT_AUDIT, each macro is a step, which first asks whether the audit
// wants it to fail. Without that flag, the four hooks at the end of this file add nothing.
#pragma once

#include <source_location>
#include <type_traits>

#include "upshot/internal/flow/failure.h"

namespace upshot::internal::v2 {

// The audit's state for one use of a macro, in one instantiation of the enclosing function.
struct StepState {
  bool is_open;  // Whether the macro's error is open. If it is closed, the macro is not a step.
  // The number of the last audit run that will not fail this macro. A later visit in that run returns without
  // taking the lock.
  unsigned idle_in_run;
};

// Returns the error that the step must fail with, or 0 if the step is to run as usual. `text` tells apart
// steps that begin at the same place.
UPSHOT_INTERNAL_API Rep reach_step(StepState& state, std::source_location where, const char* text) noexcept;

}  // namespace upshot::internal::v2

#if UPSHOT_INTERNAL_AUDITS

namespace upshot::internal::v2 {

// One use of a macro, in one instantiation of the enclosing function. That function declares the Tag.
//
// Whether the macro is a step depends on the type of its operand. The code before the operand cannot name
// that type, since decltype cannot take a co_await. So has_operand() or has_failure(), which comes after it,
// instantiates `opened`, whose initialiser sets state.is_open before main.
template <class Tag>
struct UPSHOT_INTERNAL_HIDDEN StepAt {
  static constexpr Rep reach(const char* text,
                             std::source_location where = std::source_location::current()) noexcept {
    return std::is_constant_evaluated() || !state.is_open ? 0 : reach_step(state, where, text);
  }

  template <class Operand>
  UPSHOT_INTERNAL_INLINE static constexpr Operand& has_operand(Operand& operand) noexcept {
    if constexpr (OpenError<ErrorIn<Operand>>) static_cast<void>(&opened);
    return operand;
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

// The failure that a step returns when the audit fails it. Returning one also compiles in a function with a
// closed set, where it is never reached.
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

// g++ 12 miscompiles a co_await in one branch of ?:, so a step is an `if`. The `else` makes the macro one
// statement that pieces can follow, and is harmless under a user's own `if`.
UPSHOT_INTERNAL_ALLOW_DANGLING_ELSE

// The tag has a member, because clang warns of an empty struct in an extern "C" function.
#define UPSHOT_INTERNAL_TAG(name)            \
  struct UPSHOT_INTERNAL_PASTE(name, _tag) { \
    char byte;                               \
  }
#define UPSHOT_INTERNAL_STEP(name) ::upshot::internal::StepAt<UPSHOT_INTERNAL_PASTE(name, _tag)>

// clang-format off
// The variable is not const, or it would be initialised while compiling, where reach() gives 0.
#define UPSHOT_INTERNAL_INJECT(init, action, name, text, ...)                                                  \
  if (init ::upshot::internal::Rep UPSHOT_INTERNAL_PASTE(name, _error) = UPSHOT_INTERNAL_STEP(name)::reach(text)) \
    action(::upshot::internal::Injected(UPSHOT_INTERNAL_PASTE(name, _error) __VA_OPT__(, ) __VA_ARGS__));

// The four hooks. STEP_BEFORE_MANY goes before a macro that is several statements, and STEP_BEFORE_ONE before
// a macro that is one. Both take an action, the step's unique name, its text, and any context. STEP_OPERAND
// and STEP_FAILURE note whether the step's error is open.
#define UPSHOT_INTERNAL_STEP_BEFORE_MANY(action, name, ...) \
  UPSHOT_INTERNAL_TAG(name); UPSHOT_INTERNAL_INJECT(, action, name, __VA_ARGS__)
#define UPSHOT_INTERNAL_STEP_BEFORE_ONE(action, name, ...) \
  UPSHOT_INTERNAL_INJECT(UPSHOT_INTERNAL_TAG(name);, action, name, __VA_ARGS__) else
#define UPSHOT_INTERNAL_STEP_OPERAND(name, operand) UPSHOT_INTERNAL_STEP(name)::has_operand(operand)
#define UPSHOT_INTERNAL_STEP_FAILURE(name) UPSHOT_INTERNAL_STEP(name)::has_failure
// clang-format on

#else

#define UPSHOT_INTERNAL_STEP_BEFORE_MANY(...)
#define UPSHOT_INTERNAL_STEP_BEFORE_ONE(...)
#define UPSHOT_INTERNAL_STEP_OPERAND(name, operand) operand
#define UPSHOT_INTERNAL_STEP_FAILURE(name)

#endif
