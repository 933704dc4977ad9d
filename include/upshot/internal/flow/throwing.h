// The machinery of exception.h.
#pragma once

#include <exception>
#include <initializer_list>
#include <source_location>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "upshot/internal/flow/check.h"

namespace upshot::internal::v2 {

// Takes over the error, so that the frame that throws has nothing left to destroy and is quicker to unwind.
[[noreturn]] UPSHOT_INTERNAL_API void throw_rep(Rep error);

UPSHOT_INTERNAL_API void make_exception(const Status& error, std::exception_ptr& exception) noexcept;

// |= binds more loosely than <<, so the operator gets the failure after the user's pieces have been added.
struct Thrower {
  template <class AnyFailure>
  [[noreturn]] UPSHOT_INTERNAL_ALWAYS_INLINE void operator|=(AnyFailure&& failure) const {
    internal::throw_rep(failure.take());
  }
};

// An arm of catching() or from_exception(), with its type erased.
struct ExceptionArm {
  const void* arm;
  // If the arm takes the exception, sets `error` to what it gives and returns true.
  bool (*offer)(const void* arm, const std::exception_ptr& exception, Status& error);
};

using ExceptionArms = std::initializer_list<ExceptionArm>;

// Sets `object` to what a handler for the class `type` would catch, or to null if it would not catch the
// exception. Returns false if this runtime can tell only by throwing the exception again.
UPSHOT_INTERNAL_API bool find_in_exception(const std::type_info& type, const std::exception_ptr& exception,
                                           const void*& object) noexcept;

UPSHOT_INTERNAL_API Status error_for(const std::exception_ptr& exception, ExceptionArms arms,
                                     std::source_location origin) noexcept;

// error_for() of the exception that is being handled. If that is a thread's cancellation, it is rethrown.
UPSHOT_INTERNAL_API Status current_error(ExceptionArms arms, std::source_location origin);

// The Status of an object that converts to a Status or to any Result, as a status builder does.
template <class T>
Status outcome_in(T& object) {
  if constexpr (GivesResult<T&, void, Status> && !std::is_convertible_v<T&, Status>) {
    return [&]() -> Result<void> { return object; }();
  } else if constexpr (std::is_convertible_v<T&, Status>) {
    return object;
  } else {
    return std::move(object);
  }
}

template <class T>
concept Builder =
    MayStandForError<T, void> && (std::is_convertible_v<T, Status> || HasOperatorTo<T&, Result<void>>);

// Whether T is void, or is a return type that says whether the function failed.
template <class T>
concept VoidOrOutcome = std::is_void_v<T> || NeverAValue<std::remove_cvref_t<T>> || Builder<T>;

// Calls f, and returns its outcome as a Status or an open Result.
template <class F>
auto call_for_outcome(F&& f, [[maybe_unused]] std::source_location origin) {
  using Returned = decltype(std::forward<F>(f)());
  using Type = std::remove_cvref_t<Returned>;
  if constexpr (std::is_void_v<Type>) {
    std::forward<F>(f)();
    return Status();
  } else if constexpr (kIsResult<Type>) {
    if constexpr (OpenError<ErrorOf<Type>>) {
      return std::forward<F>(f)();
    } else {
      return Result<ValueOf<Type>>(std::forward<F>(f)(), origin);
    }
  } else if constexpr (AnyStatus<Type>) {
    return Status(std::forward<F>(f)());
  } else if constexpr (!NeverAValue<Type>) {
    using Out = Result<std::conditional_t<std::is_lvalue_reference_v<Returned>, Returned, Type>>;
    if constexpr (Builder<Returned>) {
      Returned builder = std::forward<F>(f)();
      Status error = internal::outcome_in(builder);
      return UPSHOT_INTERNAL_IS_OK(error) ? Out(std::in_place, std::forward<Returned>(builder))
                                          : Out(std::move(error));
    } else {
      return Out(std::forward<F>(f)());
    }
  } else if constexpr (std::is_void_v<Kept<Type>>) {
    return internal::status_in(std::forward<F>(f)(), origin);
  } else {
    Type foreign = std::forward<F>(f)();
    if (internal::failed(foreign)) return Result<Kept<Type>>(internal::status_in(foreign, origin));
    return Result<Kept<Type>>(internal::value_in(std::move(foreign)));
  }
}

template <class F>
using Caught = decltype(internal::call_for_outcome(std::declval<F>(), {}));

}  // namespace upshot::internal::v2

// Exception is a virtual base, which only the most derived class constructs. std::throw_with_nested derives a
// class that default-constructs that base, without the error. So the copy constructor also assigns the base.
#define UPSHOT_INTERNAL_EXCEPTION_MEMBERS(name)                                        \
 public:                                                                               \
  name(const name& other) noexcept : Exception(other) { Exception::operator=(other); } \
  name& operator=(const name&) noexcept = default;                                     \
                                                                                       \
 protected:                                                                            \
  name() noexcept = default

#define UPSHOT_INTERNAL_EXCEPTION(name)                       \
  class UPSHOT_INTERNAL_API name : public virtual Exception { \
    UPSHOT_INTERNAL_EXCEPTION_MEMBERS(name);                  \
  }

#define UPSHOT_INTERNAL_THROW(...) ::upshot::internal::Thrower() |= __VA_ARGS__.to_return()
