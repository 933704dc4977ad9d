// The machinery of UPSHOT_ENSURE and UPSHOT_ENFORCE.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/compare.h"
#include "upshot/internal/flow/failure.h"

namespace upshot::internal::v2 {

// Each kind of test has `holds`, and add_to(), which gives an error its hint and its hop. An OK error becomes
// an Internal one there, out of line.

UPSHOT_INTERNAL_API Rep add_condition(Rep inner, const char* file, int line, const char* function,
                                      const char* expression) noexcept;

struct Condition {
  bool holds;

  UPSHOT_INTERNAL_INLINE static Rep add_to(Rep error, const Location& where,
                                           const char* expression) noexcept {
    return add_condition(error, where.file(), where.line(), where.function(), expression);
  }
};

template <class A, class B>
struct Compared {
  A a;
  B b;
};

template <class A, class B>
UPSHOT_INTERNAL_MAKER Rep add_comparison(Rep inner, const char* file, int line, const char* function,
                                         const char* expression, Compared<A, B> values) noexcept {
  return internal::make_hint(inner, {file, line, function}, expression, values.a, values.b);
}

// Numbers and pointers are kept until it is known that a Status is wanted, so that a check in a function
// with a closed set allocates nothing.
template <class A, class B>
struct ScalarComparison {
  bool holds;
  A a;
  B b;

  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error, const Location& where, const char* expression) const noexcept {
    return internal::add_comparison<A, B>(error, where.file(), where.line(), where.function(), expression,
                                          {a, b});
  }
};

// Operands of other types may be temporaries that have ended by then. So a failed comparison copies them at
// once, into the hint of a stand-in error, and later hands that hint to the real one.
struct Comparison {
  bool holds;
  Status hinted;

  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error, const Location& where, const char* expression) const noexcept {
    return add_hint_of(error, StatusAccess::rep(hinted), where.file(), where.line(), where.function(),
                       expression);
  }
};

template <class A, class B>
UPSHOT_INTERNAL_MAKER Rep hint_with(const A& a, const B& b) noexcept {
  const Rep stand_in = internal::make_hint(bare_error(Code::Internal), {}, "", a, b);
  UPSHOT_INTERNAL_READ(stand_in);
  return stand_in;
}

// Pointers are compared as addresses, so they are shown as addresses, and their text is never read.
template <class T>
UPSHOT_INTERNAL_INLINE constexpr auto shown_scalar(const T& value) noexcept {
  if constexpr (std::is_convertible_v<T, const void*>) {
    return static_cast<const void*>(value);
  } else {
    return value;
  }
}

template <class T>
constexpr decltype(auto) shown(const T& value) noexcept {
  if constexpr (internal::is_printable<T>()) {
    return value;
  } else {
    return static_cast<const char*>("(unprintable)");
  }
}

template <class T>
concept PlainScalar = std::is_scalar_v<std::decay_t<T>> && !std::is_member_pointer_v<T>;

// It is read once, so that the hint shows the value that was compared.
template <class T>
concept Atomic = std::is_class_v<T> && requires(const T& atomic) {
  T::is_always_lock_free;
  requires std::is_arithmetic_v<decltype(atomic.load())>;
};

template <Relation R, class A, class B>
UPSHOT_INTERNAL_INLINE constexpr auto check(const A& a, const B& b) {
  if constexpr (Atomic<A>) {
    return internal::check<R>(a.load(), b);
  } else if constexpr (Atomic<B>) {
    return internal::check<R>(a, b.load());
  } else if constexpr (PlainScalar<A> && PlainScalar<B>) {
    return ScalarComparison<decltype(internal::shown_scalar(a)), decltype(internal::shown_scalar(b))>{
        internal::compare<R>(a, b), internal::shown_scalar(a), internal::shown_scalar(b)};
  } else if constexpr (UPSHOT_INTERNAL_ON_DEVICE) {
    return Condition{internal::compare<R>(a, b)};  // A hint would need a Status.
  } else {
    if (internal::compare<R>(a, b)) return Comparison{true, {}};
    if (std::is_constant_evaluated()) return Comparison{false, {}};
    return Comparison{false,
                      StatusAccess::adopt(internal::hint_with(internal::shown(a), internal::shown(b)))};
  }
}

// The Internal error of a check that was given none.
UPSHOT_INTERNAL_API Rep default_check_error(const char* file, int line, const char* function) noexcept;

// What a check says about itself, as constants.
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

// `action` is followed by the failure, and that by any pieces that the user writes after the macro.
#define UPSHOT_INTERNAL_CHECK_AS(name, action, test, text, ...)                 \
  for (auto name = test; !name.holds;) [[unlikely]]                             \
  action(::upshot::internal::CheckSite(::std::source_location::current(), text) \
             .fail_with(name __VA_OPT__(, ) __VA_ARGS__))

// The comments inside these are for whoever misuses one: see UPSHOT_INTERNAL_RETURN.
// clang-format off
#define UPSHOT_INTERNAL_CHECK(action, condition, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,  /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
                           (::upshot::internal::Condition{(condition) ? true : false}), text, __VA_ARGS__)

#define UPSHOT_INTERNAL_COMPARE(action, relation, a, b, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,         /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
                           ::upshot::internal::check<::upshot::internal::Relation::relation>((a), (b)), text, __VA_ARGS__)
// clang-format on

#pragma pop_macro("Status")
