// The machinery of UPSHOT_ENSURE and UPSHOT_ENFORCE.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/compare.h"
#include "upshot/internal/flow/failure.h"

namespace upshot::internal::v1 {

// Puts a hint on an error. The expression is source text, so redacted() keeps it.
template <class... Values>
UPSHOT_INTERNAL_INLINE void add_hint(Status& error, const char* format, const char* expression,
                                     const Values&... values) noexcept {
  const Rep inner = StatusAccess::take(error);
  error = StatusAccess::adopt(internal::make_hint(inner, format, Safe<const char*>{expression}, values...));
}

UPSHOT_INTERNAL_HIDDEN inline constexpr const char* kBothValues = "expected %s, but got %v and %v";

struct Condition {
  bool holds;
  const char* expression;

  void add_to(Status& error) const noexcept { add_hint(error, "expected %s", expression); }
};

// Numbers and pointers are kept until it is known that a Status is wanted, so that a check in a function
// with a closed set allocates nothing.
template <class A, class B>
struct ScalarComparison {
  bool holds;
  const char* expression;
  A a;
  B b;

  void add_to(Status& error) const noexcept { internal::add_hint(error, kBothValues, expression, a, b); }
};

// Operands of other types may be temporaries that have ended by then. So a failed comparison copies them at
// once, into the hint of a stand-in error, and later hands that hint to the real one.
struct Comparison {
  bool holds;
  Status hinted;

  void add_to(Status& error) const noexcept {
    error = StatusAccess::adopt(add_hint_of(StatusAccess::take(error), StatusAccess::rep(hinted)));
  }
};

// Pointers are compared as addresses, so they are shown as addresses, and their text is never read.
template <class T>
constexpr auto shown_scalar(const T& value) noexcept {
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

template <Relation R, class A, class B>
UPSHOT_INTERNAL_INLINE constexpr auto check(const A& a, const B& b, const char* expression) {
  const bool holds = internal::compare<R>(a, b);
  if constexpr (PlainScalar<A> && PlainScalar<B>) {
    return ScalarComparison<decltype(internal::shown_scalar(a)), decltype(internal::shown_scalar(b))>{
        holds, expression, internal::shown_scalar(a), internal::shown_scalar(b)};
  } else {
    Comparison comparison{holds, {}};
    if (!holds && !std::is_constant_evaluated()) [[unlikely]] {
      comparison.hinted = StatusAccess::adopt(bare_error(Code::Internal));
      internal::add_hint(comparison.hinted, kBothValues, expression, internal::shown(a), internal::shown(b));
    }
    return comparison;
  }
}

// The Internal error of a check that was given none.
UPSHOT_INTERNAL_API Rep default_check_error(std::source_location origin) noexcept;

// The error that a check was given, as a value that is never OK.
struct GivenError {
  std::source_location where;

  UPSHOT_INTERNAL_INLINE Status operator()() const noexcept {
    return StatusAccess::adopt(default_check_error(where));
  }

  template <class E, class... More>
  UPSHOT_INTERNAL_INLINE constexpr auto operator()(E&& error, const More&...) const {
    static_assert(sizeof...(More) == 0,
                  "a check takes one error: put a format and its arguments inside a factory");
    using Type = std::remove_cvref_t<E>;
    if constexpr (ClosedError<Type>) {
      return Type(std::forward<E>(error));
    } else if constexpr (OpenError<Type> || kIsResult<Type> || Foreign<Type>) {
      return internal::as_error(internal::status_in(std::forward<E>(error), where), where);
    } else {
      static_assert(kNever<E>,
                    "the last argument of a check is its error, such as upshot::InvalidArgument(\"...\")");
      return Status();
    }
  }
};

}  // namespace upshot::internal::v1

// `action` takes the error and the outcome of the test.
#define UPSHOT_INTERNAL_CHECK_AS(name, action, test, ...)                                    \
  do {                                                                                       \
    if (auto name = test; !name.holds) [[unlikely]] {                                        \
      action(::upshot::internal::GivenError{::std::source_location::current()}(__VA_ARGS__), \
             ::std::move(name));                                                             \
    }                                                                                        \
  } while (false)

#define UPSHOT_INTERNAL_CHECK(action, condition, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(UPSHOT_INTERNAL_UNIQUE, action,  \
                           (::upshot::internal::Condition{(condition) ? true : false, text}), __VA_ARGS__)

#define UPSHOT_INTERNAL_COMPARE(action, relation, a, b, text, ...) \
  UPSHOT_INTERNAL_CHECK_AS(                                        \
      UPSHOT_INTERNAL_UNIQUE, action,                              \
      ::upshot::internal::check<::upshot::internal::Relation::relation>((a), (b), text), __VA_ARGS__)

#define UPSHOT_INTERNAL_RETURN(error, hint) return ::upshot::internal::Failure(error, hint).to_return()

#pragma pop_macro("Status")
