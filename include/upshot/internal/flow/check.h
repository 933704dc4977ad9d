// The machinery of UPSHOT_ENSURE and UPSHOT_ENFORCE.
#pragma once

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/comparison.h"
#include "upshot/internal/flow/failure.h"
#include "upshot/internal/flow/local_name.h"
#include "upshot/internal/flow/steps.h"

struct upshot_status;

namespace upshot::internal::v2 {

// The kinds of type that a check refuses as its condition. The types of other libraries are recognised by
// their members, so that the answer does not depend on which adapters are included.
template <class T>
concept ResultLike = requires(const T& result) { result.has_value(), result.error(); };
template <class T>
concept StatusLike = OpenError<T> || Foreign<T> || std::is_same_v<T, upshot_status*> ||
                     requires(const T& code) { code.category(), code.value(), code.message(); };
template <class T>
concept FunctionLike = std::is_function_v<T> || (std::is_class_v<T> && requires(const T& lambda) {
                         requires std::is_function_v<std::remove_pointer_t<decltype(+lambda)>>;
                       });

template <class T, bool kIsPointer = false>
struct CheckSubject {
  static_assert(
      !std::is_array_v<T>,
      "a check of a literal or an array never fails: write UPSHOT_ENSURE(false, upshot::Internal(\"...\"))");
  static_assert(!FunctionLike<T>, "a check of a function never fails: call it");
  static_assert(
      !ResultLike<T> && !StatusLike<T>,
      "a check would lose or invert this error: pass it to UPSHOT_RETURN_IF_ERROR, or test it by name");
  static_assert(
      !std::is_enum_v<T> || StatusLike<T>,
      "an enum's 0 often means success: pass it to UPSHOT_RETURN_IF_ERROR, or compare it, as in flags != 0");
  static_assert(!kIsPointer || !kIsOptional<T>,
                "an empty optional is not null: check has_value(), and then the pointer");
  using Type = void;
};

// These two functions are never called. A check names one of them, so that the static_asserts above see the
// type of its condition or pointer.
template <class T>
constexpr typename CheckSubject<std::remove_cv_t<T>>::Type is_a_condition(const T& /*condition*/) {}
template <class T>
constexpr typename CheckSubject<std::remove_cv_t<T>, true>::Type is_a_pointer(const T& /*pointer*/) {}

// Whether a macro's argument closes its braces. If not, the preprocessor has cut it at a comma between them.
// A brace after a quote may be part of a literal, so it is not taken to open anything.
consteval bool closes_its_braces(const char* text) {
  int open = 0;
  for (bool quoted = false; *text != 0; ++text) {
    quoted |= *text == '"' || *text == '\'';
    open += (*text == '{' && !quoted) - (*text == '}');
  }
  return open <= 0;
}

template <bool kClosesItsBraces>
struct CheckBraces {
  static_assert(kClosesItsBraces, "put an operand that has a comma in parentheses, as in (Shape{1, n})");
  static constexpr bool kWhole = true;
};

UPSHOT_INTERNAL_API Rep add_condition(Rep inner, const char* file, int line, const char* function,
                                      const char* expression) noexcept;

// The outcome of a plain condition that was false. It has the same add_to() as the outcomes in comparison.h.
struct FalseCondition {
  UPSHOT_INTERNAL_INLINE static Rep add_to(Rep error, const Location& where,
                                           const char* expression) noexcept {
    return add_condition(error, where.file(), where.line(), where.function(), expression);
  }
};

// The Internal error of a check that was given none.
UPSHOT_INTERNAL_API Rep default_check_error(const char* file, int line, const char* function) noexcept;

// The place and the source text of a check, as constants.
struct CheckSite {
  consteval CheckSite(std::source_location call, const char* text) noexcept : where(call), expression(text) {}

  template <class Test>
  struct Trace {
    const CheckSite& site;
    const Test& test;

    constexpr Location where() const noexcept { return site.where; }
    UPSHOT_INTERNAL_INLINE Rep add_to(Rep error) const noexcept {
      return known_error(test.add_to(error, site.where, site.expression));
    }
  };

  template <class Test>
  UPSHOT_INTERNAL_INLINE Failure fail_with(const Test& test) const noexcept {
    const Rep error = default_check_error(where.file(), where.line(), where.function());
    return Failure(known_error(test.add_to(error, where, expression)));
  }

  template <class Test, class E, class... More>
  UPSHOT_INTERNAL_INLINE constexpr auto fail_with(const Test& test, E&& error, const More&...) const
      noexcept(OpenError<E>) {
    static_assert(sizeof...(More) == 0,
                  "a check takes one error: put a format and its arguments inside a factory");
    using Type = std::remove_cvref_t<E>;
    if constexpr (ClosedError<Type>) {
      return ClosedFailure<E, Trace<Test>>(std::forward<E>(error), {*this, test});
    } else if constexpr (OpenError<E>) {
      return Failure(known_error(test.add_to(StatusAccess::take(error), where, expression)));
    } else if constexpr (OpenError<Type> || kIsResult<Type> || Foreign<Type>) {
      return fail_with(test, internal::status_in(std::forward<E>(error), where));
    } else {
      static_assert(kNever<E>,
                    "the last argument of a check is its error, such as upshot::InvalidArgument(\"...\")");
      return Failure();
    }
  }

  Location where;
  const char* expression;
};

}  // namespace upshot::internal::v2

// The comments inside these macros appear in the diagnostic when one is misused: see UPSHOT_INTERNAL_RETURN.
// clang-format off

// This is true. It stands before an operand, so that its sentence comes before the syntax errors of one that was cut.
#define UPSHOT_INTERNAL_WHOLE(text) ::upshot::internal::CheckBraces<::upshot::internal::closes_its_braces(text)>::kWhole

// `loop` is the head of a loop that is entered if the check fails, and never repeats. `action` returns or
// throws the failure, with any << pieces that the user writes after the macro.
#define UPSHOT_INTERNAL_CHECK_AS(name, action, loop, outcome, text, ...) \
  UPSHOT_INTERNAL_STEP_BEFORE_ONE(action, name, text)                    \
  for loop [[unlikely]]                                                  \
  action(UPSHOT_INTERNAL_STEP_FAILURE(name)(                             \
      ::upshot::internal::CheckSite(::std::source_location::current(), text).fail_with(outcome __VA_OPT__(, ) __VA_ARGS__)))

// The bool is const, so that compilers see that a check of false ends the path. `rule` is a call of
// is_a_condition() or is_a_pointer(), which stands where it is never evaluated. It cannot go in a decltype,
// which does not take a co_await. The variable's address is taken because clang would otherwise warn that the
// loop never changes its variable.
#define UPSHOT_INTERNAL_UNLESS(text, condition, rule)                                       \
  (const ::std::enable_if_t<UPSHOT_INTERNAL_WHOLE(text), bool> UPSHOT_INTERNAL_LOCAL = condition; \
   !UPSHOT_INTERNAL_LOCAL; false ? ::upshot::internal::rule : void(&UPSHOT_INTERNAL_LOCAL))

#define UPSHOT_INTERNAL_CHECK(action, condition, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,  /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
                           UPSHOT_INTERNAL_UNLESS(text, (condition) ? true : false, is_a_condition((condition))), \
                           ::upshot::internal::FalseCondition(), text, __VA_ARGS__)

#define UPSHOT_INTERNAL_NOT_NULL(action, pointer, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,   /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
                           UPSHOT_INTERNAL_UNLESS(text, (pointer) != nullptr, is_a_pointer((pointer))), \
                           ::upshot::internal::FalseCondition(), text " != nullptr", __VA_ARGS__)

#define UPSHOT_INTERNAL_QUOTED(text) UPSHOT_INTERNAL_WHOLE(text) && text[0] == '"'

// The call of check() stands on one line, because g++ prints all of a call before it says what is wrong.
#define UPSHOT_INTERNAL_COMPARE(action, relation, a, b, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,         /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
                           (auto UPSHOT_INTERNAL_LOCAL =           \
                                ::upshot::internal::check<::upshot::internal::Relation::relation, UPSHOT_INTERNAL_QUOTED(#a), UPSHOT_INTERNAL_QUOTED(#b)>(::upshot::internal::operand((a)), ::upshot::internal::operand((b))); \
                            !UPSHOT_INTERNAL_LOCAL.holds;),        \
                           UPSHOT_INTERNAL_LOCAL, text, __VA_ARGS__)
// clang-format on
