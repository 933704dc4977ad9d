// What converts to a Result, and how its combinators work.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/compare.h"
#include "upshot/internal/result_storage.h"

namespace upshot {

template <class T>
struct Adapter;

namespace internal {

// What the macros return. It converts itself, and is never a value.
struct FailureTag {};

template <class U>
concept Adapted = requires(const U& foreign) { Adapter<U>::to_status(foreign); };

template <class T, class E>
void point_to_outcome(const Result<T, E>*);
void point_to_outcome(const Status*);

// A Status or a Result, or a class derived from one.
template <class U>
concept StatusOrResult = requires(U* pointer) { internal::point_to_outcome(pointer); };

// These never become a value, even of a T that takes anything, or an error would turn into success.
template <class U>
concept NeverAValue = ClosedError<U> || StatusOrResult<U> || std::is_same_v<U, Ok> ||
                      std::is_same_v<U, std::in_place_t> || std::is_base_of_v<FailureTag, U> || Adapted<U>;

// A reference binds only to an lvalue, and only where no temporary would come between.
template <class U, class T>
concept Initialises = (std::is_reference_v<T> && std::is_lvalue_reference_v<U> &&
                       std::is_convertible_v<std::add_pointer_t<U>, std::add_pointer_t<T>>) ||
                      (std::is_object_v<T> && std::is_constructible_v<T, U>);

template <class U, class T>
concept ValueFor = (std::is_same_v<std::remove_cvref_t<U>, std::remove_cvref_t<T>> ||
                    !NeverAValue<std::remove_cvref_t<U>>) &&
                   Initialises<U, T>;

template <class R>
using ValueOf = typename std::remove_cvref_t<R>::value_type;
template <class R>
using ErrorOf = typename std::remove_cvref_t<R>::error_type;

// A T made from a temporary of type From would point into it.
template <class T, class From>
concept WouldDangle =
    !std::is_reference_v<From> &&
    (std::is_reference_v<T> || (std::is_class_v<From> && is_view<std::remove_cv_t<T>>() && !is_view<From>()));

// A number is converted explicitly, or `return 0;` for a Result<size_t> would warn inside Upshot.
template <class T, class U>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) as_value(U&& value) noexcept {
  if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<std::remove_cvref_t<U>>) {
    return static_cast<std::remove_cv_t<T>>(value);
  } else {
    return std::forward<U>(value);
  }
}

// R is another Result whose value converts to a T.
template <class R, class T, class E>
concept OtherResult =
    kIsResult<std::remove_cvref_t<R>> && !std::is_same_v<std::remove_cvref_t<R>, Result<T, E>> &&
    !std::is_same_v<std::remove_cvref_t<R>, std::remove_cvref_t<T>> &&
    ((std::is_void_v<T> && std::is_void_v<ValueOf<R>>) ||
     (!WouldDangle<T, ValueOf<R>> && ValueFor<decltype(unchecked_value(std::declval<R>())), T> &&
      std::is_convertible_v<decltype(unchecked_value(std::declval<R>())), T>));

template <class From, class To>
concept Narrows = ErrorType<From> && !Widens<From, To>;

// The Storage of a Result<T, E> with the value of `source`, which has one.
template <class T, class E, class R>
UPSHOT_INTERNAL_INLINE constexpr Storage<Boxed<T>, E> convert_value(R&& source) {
  if constexpr (std::is_void_v<T>) {
    return Storage<Unit, E>(std::in_place);
  } else {
    return Storage<Boxed<T>, E>(std::in_place, as_value<T>(unchecked_value(std::forward<R>(source))));
  }
}

// Makes a Result of an error that is known not to be OK, so without the constructor's test.
template <class R, class G>
UPSHOT_INTERNAL_INLINE constexpr R fail(G&& error, std::source_location origin) {
  if constexpr (kIsResult<R>) {
    return R(Failed{}, std::forward<G>(error), origin);
  } else {
    return widen<R>(std::forward<G>(error), origin);
  }
}

// The success of R, a Result or a Status, with the value of `source`.
template <class R, class Source>
constexpr R succeed(Source&& source) {
  if constexpr (std::is_void_v<ValueOf<Source>>) {
    return R();
  } else {
    return R(std::in_place, unchecked_value(std::forward<Source>(source)));
  }
}

// f(value), f() for void, or value.*f for a pointer to a member: std::invoke without <functional>.
template <class F, class R>
constexpr decltype(auto) call_with_value(F&& f, R&& result) {
  if constexpr (std::is_void_v<ValueOf<R>>) {
    return std::forward<F>(f)();
  } else if constexpr (std::is_member_function_pointer_v<std::remove_cvref_t<F>>) {
    return (unchecked_value(std::forward<R>(result)).*f)();
  } else if constexpr (std::is_member_object_pointer_v<std::remove_cvref_t<F>>) {
    return unchecked_value(std::forward<R>(result)).*f;
  } else {
    return std::forward<F>(f)(unchecked_value(std::forward<R>(result)));
  }
}

template <class F, class R>
using Returned = std::remove_cvref_t<decltype(call_with_value(std::declval<F>(), std::declval<R>()))>;

template <class R, class F>
constexpr auto and_then(R&& result, F&& f, std::source_location where) {
  using Next = Returned<F, R>;
  static_assert(kIsResult<Next> || OpenError<Next>, "and_then's function must return a Result or a Status");
  const auto run = [&]<class Out>(std::type_identity<Out>) -> Out {
    if (!result.ok()) return fail<Out>(unchecked_error(std::forward<R>(result)), where);
    return call_with_value(std::forward<F>(f), std::forward<R>(result));
  };
  if constexpr (kIsResult<Next>) {
    return run(std::type_identity<Result<ValueOf<Next>, Widest<ErrorOf<R>, ErrorOf<Next>>>>{});
  } else {
    return run(std::type_identity<Status>{});
  }
}

template <class R, class F>
constexpr auto transform(R&& result, F&& f, std::source_location where) {
  using Out = Result<Returned<F, R>, ErrorOf<R>>;
  if (!result.ok()) return fail<Out>(unchecked_error(std::forward<R>(result)), where);
  if constexpr (std::is_void_v<ValueOf<Out>>) {
    call_with_value(std::forward<F>(f), std::forward<R>(result));
    return Out();
  } else {
    return Out(std::in_place, call_with_value(std::forward<F>(f), std::forward<R>(result)));
  }
}

template <class R, class F>
constexpr auto or_else(R&& result, F&& f, std::source_location where) {
  using Next = std::remove_cvref_t<decltype(f(unchecked_error(std::forward<R>(result))))>;
  using Out = std::conditional_t<kIsResult<Next>, Next, Result<ValueOf<R>>>;
  static_assert(std::is_same_v<ValueOf<Out>, ValueOf<R>> && !std::is_void_v<Next>,
                "or_else's function must return a Result of the same value type");
  if (result.ok()) return succeed<Out>(std::forward<R>(result));
  if constexpr (ErrorType<Next>) {
    return Out(f(unchecked_error(std::forward<R>(result))), where);
  } else {
    return [&]() -> Out { return f(unchecked_error(std::forward<R>(result))); }();
  }
}

template <class R, class F>
constexpr auto transform_error(R&& result, F&& f, std::source_location where) {
  using G = std::remove_cvref_t<decltype(f(unchecked_error(std::forward<R>(result))))>;
  using Out = Result<ValueOf<R>, G>;
  if (result.ok()) return succeed<Out>(std::forward<R>(result));
  if constexpr (OpenError<G>) {
    return fail<Out>(as_error(f(unchecked_error(std::forward<R>(result))), where), where);
  } else {
    return fail<Out>(f(unchecked_error(std::forward<R>(result))), where);
  }
}

template <class A, class B>
constexpr bool equal_values(const A& a, const B& b) {
  return compare<Relation::kEqual>(a, b);
}

template <class A, class B>
constexpr bool equal_errors(const A& a, const B& b) {
  if constexpr (OpenError<A> || OpenError<B>) {
    return Status(a) == Status(b);
  } else {
    return OneOf<A>(a) == b;
  }
}

template <class A, class B>
concept EqualityWith = requires(const A& a, const B& b) { a == b; };

template <class U, class T>
concept ComparesWith =
    ErrorType<U> || std::is_same_v<U, Ok> ||
    (kIsResult<U> && ((std::is_void_v<T> && std::is_void_v<ValueOf<U>>) || EqualityWith<T, ValueOf<U>>)) ||
    (!kIsResult<U> && EqualityWith<T, U>);

template <class T, class E, class U>
constexpr bool equal_result(const Result<T, E>& result, const U& other) {
  if constexpr (std::is_same_v<U, Ok>) {
    return result.ok();
  } else if constexpr (OpenError<U>) {
    return result.status() == other;
  } else if constexpr (ClosedError<U>) {
    return !result.ok() && equal_errors(unchecked_error(result), other);
  } else if constexpr (!kIsResult<U>) {
    return result.ok() && equal_values(unchecked_value(result), other);
  } else {
    if (result.ok() != other.ok()) return false;
    if (!result.ok()) return equal_errors(unchecked_error(result), unchecked_error(other));
    if constexpr (std::is_void_v<T>) {
      return true;
    } else {
      return equal_values(unchecked_value(result), unchecked_value(other));
    }
  }
}

template <class R>
[[noreturn]] UPSHOT_INTERNAL_NOINLINE void die_reading_value(const R& result) noexcept {
  die("read the value of a Result that holds an error", result.status({}));
}

}  // namespace internal
}  // namespace upshot

#pragma pop_macro("Status")
