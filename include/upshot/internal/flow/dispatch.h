// Calls the first arm of match() or recover() that fits, and works out what they return.
#pragma once

#include <cstddef>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/arms.h"
#include "upshot/result.h"

namespace upshot::internal::v2 {

template <std::size_t I, class Arm>
struct Numbered {
  Arm& arm;
};

template <class Indices, class... Arms>
struct ArmList;

template <std::size_t... I, class... Arms>
struct ArmList<std::index_sequence<I...>, Arms...> : Numbered<I, Arms>... {};

template <std::size_t I, class Arm>
constexpr Arm& arm_at(const Numbered<I, Arm>& numbered) noexcept {
  return numbered.arm;
}

#if UPSHOT_INTERNAL_AUDITS
// For the audit, an error that is given to an arm counts as read, whether or not the arm looks at it.
inline Status as_read(Status error) noexcept { return error.ignore(), std::move(error); }
#endif

template <class Arm, class E>
constexpr decltype(auto) call_arm(Arm& arm, const E& error, [[maybe_unused]] std::source_location where) {
  using P = PatternOf<Arm>;
  if constexpr (kIsCodePattern<P>) {
    if constexpr (std::is_invocable_v<decltype((arm.f)), const Status&>) {
      return internal::call_arm(arm.f, error, where);
    } else {
      return internal::call(arm.f);
    }
  } else if constexpr (OpenError<P> && !OpenError<E>) {
    UPSHOT_INTERNAL_HOST_ONLY();
#if UPSHOT_INTERNAL_AUDITS
    return arm(internal::as_read(Status(error, where)));
#else
    return arm(Status(error, where));
#endif
  } else {
    UPSHOT_INTERNAL_DEVICE_CAN_CALL(arm, const E&);
    return arm(error);
  }
}

// Stands for the return type of an arm that handles none of the errors.
struct Unused {};

// A fold of + over these gives the common return type of the arms.
template <class T>
struct Common {
  using Type = T;
};
// Whether an A may stand for a failure, and a B would take it as a value, as std::any takes anything.
template <class A, class B>
concept SwallowedBy = NeverAValue<A> && std::is_convertible_v<Unrelated, B>;

template <class A, class B>
auto operator+(Common<A>, Common<B>) {
  if constexpr (std::is_same_v<A, B> || std::is_same_v<B, Unused>) {
    return Common<A>{};
  } else if constexpr (std::is_same_v<A, Unused>) {
    return Common<B>{};
  } else if constexpr (SwallowedBy<A, B> || SwallowedBy<B, A>) {
    static_assert(kNever<A, B>,
                  "one arm's error would become a value: give each lambda the same `-> upshot::Result<T>`");
  } else if constexpr (WouldDangle<A, B> || WouldDangle<B, A>) {
    return Common<std::conditional_t<WouldDangle<A, B>, B, A>>{};
  } else if constexpr (requires { typename std::common_type_t<A, B>; }) {
    return Common<std::common_type_t<A, B>>{};
  } else if constexpr (ErrorType<A> && ErrorType<B>) {
    return Common<CommonError<A, B>>{};
  } else if constexpr (std::is_convertible_v<A, Status> && std::is_convertible_v<B, Status>) {
    return Common<Status>{};
  } else {
    static_assert(kNever<A, B>, "the arms must return a common type: give each lambda the same `-> Type`");
  }
}

template <class Arm, class E>
using ExactReturn = decltype(internal::call_arm(std::declval<Arm&>(), std::declval<const E&>(), {}));
template <class Arm, class E>
using ReturnFor = std::remove_cvref_t<ExactReturn<Arm, E>>;

template <class Arm, class E>
auto generic_return() {
  if constexpr (kHandles<PatternOf<Arm>, E>) {
    return Common<ReturnFor<Arm, E>>{};
  } else {
    return Common<Unused>{};
  }
}

template <class Arm, class... Errors>
auto arm_return(Cases<Errors...>) {
  using P = PatternOf<Arm>;
  if constexpr (!ArmPattern<P>) {
    static_assert(ArmPattern<P>,
                  "an error arm takes a typed error or const upshot::Status&, or is an upshot::on<...>");
    return Common<Unused>{};
  } else if constexpr (kIsCallPattern<P>) {
    return (Common<Unused>{} + ... + internal::generic_return<Arm, Errors>());
  } else {
    return Common<ReturnFor<Arm, std::conditional_t<TypedError<P>, P, Status>>>{};
  }
}

template <class Arm, class E>
using ArmReturn = typename decltype(internal::arm_return<Arm>(CasesOf<E>{}))::Type;

template <class Out, class Arm, class E>
constexpr Out finish(Arm& arm, const E& error, std::source_location where) {
  if constexpr (std::is_void_v<ReturnFor<Arm, E>> && !std::is_void_v<Out>) {
    internal::call_arm(arm, error, where);
    return Out();
  } else {
    return static_cast<Out>(internal::call_arm(arm, error, where));
  }
}

// Tries the arms in order on an open error. If no arm handles the error, it is returned as an Out.
template <class Out, class Arm, class... Rest>
Out dispatch_open(const Status& error, Arm& arm, Rest&... rest) {
  using P = PatternOf<Arm>;
  if constexpr (kHandles<P, Status>) {
    return internal::finish<Out>(arm, error, {});
  } else {
    if constexpr (TypedError<P>) {
      std::optional<P> parsed;
      const P* const typed = internal::find_detail(StatusAccess::rep(error), Search::kItself, parsed);
      if (typed != nullptr) return internal::finish<Out>(arm, *typed, {});
    } else if constexpr (kIsCodePattern<P>) {
      if (P::has(error.code())) return internal::finish<Out>(arm, error, {});
    } else {
      static_assert(kNever<Arm>,
                    "an error arm takes a typed error or const upshot::Status&, or is an upshot::on<...>");
    }
    if constexpr (sizeof...(Rest) > 0) {
      return internal::dispatch_open<Out>(error, rest...);
    } else {
      return internal::fail<Out>(error, {});
    }
  }
}

template <class Out, class Covered, class List>
struct ClosedDispatch {
  List arms;

  template <class E>
  constexpr Out operator()(const E& error) const {
    if constexpr (Covered::template kHandled<E>) {
      return internal::finish<Out>(internal::arm_at<Covered::template kFirst<E>>(arms), error, {});
    } else {
      return internal::fail<Out>(error, {});
    }
  }
};

// The error type and the value type of the first argument of match() or recover().
template <class X>
struct Subject {
  using Error = X;
  using Value = void;
};
template <class T, class E>
struct Subject<Result<T, E>> {
  using Error = E;
  using Value = T;
};

// Calls the arm for the error in x, which has failed.
template <class Out, class X, class... Arms>
constexpr Out dispatch(const X& x, Arms&... arms) {
  using E = typename Subject<X>::Error;
  if constexpr (OpenError<X>) {
    return internal::dispatch_open<Out>(x, arms...);
  } else if constexpr (OpenError<E>) {
    return internal::dispatch_open<Out>(internal::unchecked_error(x), arms...);
  } else {
    using List = ArmList<std::index_sequence_for<Arms...>, Arms...>;
    const ClosedDispatch<Out, Coverage<CasesOf<E>, PatternOf<Arms>...>, List> call{List{{arms}...}};
    if constexpr (kIsResult<X>) {
      return internal::visit_variant<1>(Inside::of(x).variant, call);
    } else {
      return internal::with_case(x, call);
    }
  }
}

template <class X, class ValueArm>
constexpr decltype(auto) call_value_arm(X&& x, ValueArm& arm) {
  if constexpr (kIsResult<std::remove_cvref_t<X>>) {
    return internal::call_with_value(arm, std::forward<X>(x));
  } else {
    return internal::call(arm);
  }
}

template <class X, class ValueArm>
constexpr bool takes_value() {
  using T = typename Subject<std::remove_cvref_t<X>>::Value;
  if constexpr (std::is_void_v<T>) {
    return std::is_invocable_v<ValueArm&>;
  } else {
    return std::is_invocable_v<ValueArm&, decltype(internal::unchecked_value(std::declval<X>()))>;
  }
}

template <class Returned, class T>
concept StandsForOpenError = GivesStatus<Returned, T, Status> || GivesResult<Returned, T, Status>;

// Whether an arm of recover() may return this type: it must convert implicitly to a T or a Result<T>, with
// nothing left dangling.
template <class T, class Returned, class Plain = std::remove_cvref_t<Returned>>
constexpr bool stands_for() {
  if constexpr (std::is_void_v<Plain> || std::is_same_v<Plain, Ok>) {
    return std::is_void_v<T>;
  } else if constexpr (kIsResult<Plain>) {
    return std::is_convertible_v<Returned, Result<T>>;
  } else {
    return ErrorType<Plain> || StandsForOpenError<Returned, T> ||
           (ValueFor<Returned, T> && std::is_convertible_v<Returned, T> && !WouldDangle<T, Returned>);
  }
}

template <class T, class Arm, class E>
constexpr bool recovers_from() {
  using P = PatternOf<Arm>;
  if constexpr (!ArmPattern<P> || (kIsCallPattern<P> && !kHandles<P, E>)) {
    return true;
  } else {
    return internal::stands_for<
        T, ExactReturn<Arm, std::conditional_t<kIsCallPattern<P>, E,
                                               std::conditional_t<TypedError<P>, P, Status>>>>();
  }
}

template <class T, class Arm, class... Errors>
constexpr bool recovers(Cases<Errors...>) {
  return (internal::recovers_from<T, Arm, Errors>() && ...);
}

// The errors that an arm of recover() may itself return.
template <class T, class Returned>
struct NewErrors {
  using Type =
      std::conditional_t<ErrorType<Returned>, CasesOf<Returned>,
                         std::conditional_t<StandsForOpenError<Returned, T>, Cases<Status>, Cases<>>>;
};
template <class T, class U, class E>
struct NewErrors<T, Result<U, E>> {
  using Type = CasesOf<E>;
};

// The return type of recover(). Its errors are those that no arm handles, and those that the arms may return.
template <class T, class E, class... Arms>
struct Recovered {
  using Left = typename Coverage<CasesOf<E>, PatternOf<Arms>...>::Left;
  using All = decltype((Left{} | ... | typename NewErrors<T, ArmReturn<Arms, E>>::Type{}));
  using Type =
      std::conditional_t<All::kEmpty, T,
                         Result<T, std::conditional_t<kHas<Status, All>, Status, typename All::Set>>>;
};

template <class R, class... Arms>
using Recovery = typename Recovered<ValueOf<R>, ErrorOf<R>, Arms...>::Type;

}  // namespace upshot::internal::v2
