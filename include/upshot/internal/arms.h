// Works out what each arm of match() and recover() handles, and calls the first that fits.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <cstddef>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/result.h"

namespace upshot::internal {

template <class F, Code... Codes>
struct CodeArm {
  F f;
};

// An arm is reduced to a pattern, which many arms share, so that the compiler checks each pair of a
// pattern and a case only once. A typed error is its own pattern, and Status that of a catch-all.
template <Code... Codes>
struct CodePattern {
  static constexpr bool has(Code code) noexcept { return ((code == Codes) || ...); }
};

// A generic lambda or an overload set, which handles whatever it can be called with.
template <class F>
struct CallPattern {};

template <class P>
struct Parameter {
  using Type = std::remove_cvref_t<P>;
};
template <class R, class P>
Parameter<P> parameter_of(R (*)(P));
template <class R, class C, class P>
Parameter<P> parameter_of(R (C::*)(P));
template <class R, class C, class P>
Parameter<P> parameter_of(R (C::*)(P) const);

template <class F>
struct Pattern {
  using Type = CallPattern<F>;
};
template <class F>
  requires requires { parameter_of(&F::operator()); }
struct Pattern<F> : decltype(parameter_of(&F::operator())){};
template <class F>
  requires requires(F* f) { parameter_of(f); }
struct Pattern<F*> : decltype(parameter_of(std::declval<F*>())){};
template <class F, Code... Codes>
struct Pattern<CodeArm<F, Codes...>> {
  using Type = CodePattern<Codes...>;
};

template <class Arm>
using PatternOf = typename Pattern<std::decay_t<Arm>>::Type;

template <class P>
inline constexpr bool kIsCodePattern = false;
template <Code... Codes>
inline constexpr bool kIsCodePattern<CodePattern<Codes...>> = true;

template <class P>
inline constexpr bool kIsCallPattern = false;
template <class F>
inline constexpr bool kIsCallPattern<CallPattern<F>> = true;

// Whether the pattern handles every error of type E, a typed error or Status.
template <class P, class E>
inline constexpr bool kHandles = std::is_same_v<P, E> || OpenError<P>;
template <class F, class E>
inline constexpr bool kHandles<CallPattern<F>, E> = std::is_invocable_v<F&, const E&>;
template <Code... Codes, TypedError E>
inline constexpr bool kHandles<CodePattern<Codes...>, E> = CodePattern<Codes...>::has(E::spec.code);

// The index of the first pattern that handles E, or their count.
template <class E, class... Patterns>
inline constexpr std::size_t kFirstFor = [] {
  std::size_t index = 0;
  static_cast<void>(((kHandles<Patterns, E> || (++index, false)) || ...));
  return index;
}();

// Classes, because compilers name their arguments on the first line of the diagnostic.
template <class Missing>
struct NoArmFor {
  static_assert(Missing::kEmpty || kHas<Status, Missing>,
                "match is not exhaustive: these cases of the closed set have no arm");
  static_assert(!kHas<Status, Missing>,
                "match on an open error needs a catch-all arm that takes const upshot::Status&");
};

template <class Outside>
struct NoCaseFor {
  static_assert(Outside::kEmpty, "an arm takes a type that is not in the closed set");
};

template <class P>
concept ArmPattern = TypedError<P> || OpenError<P> || kIsCodePattern<P> || kIsCallPattern<P>;

// The typed errors that arms take and that E can never be.
template <class E, class... Patterns>
using Outside =
    decltype((Cases<>{} | ... |
              std::conditional_t<!OpenError<E> && TypedError<Patterns> && !kHas<Patterns, CasesOf<E>>,
                                 Cases<Patterns>, Cases<>>{}));

template <class Errors, class... Patterns>
struct Coverage;

template <class... Errors, class... Patterns>
struct Coverage<Cases<Errors...>, Patterns...> {
  template <class E>
  static constexpr std::size_t kFirst = kFirstFor<E, Patterns...>;
  template <class E>
  static constexpr bool kHandled = kFirst<E> < sizeof...(Patterns);
  static constexpr bool kComplete = (kHandled<Errors> && ...);
  using Left = decltype((Cases<>{} | ... | std::conditional_t<kHandled<Errors>, Cases<>, Cases<Errors>>{}));
};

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

template <class Arm, class E>
constexpr decltype(auto) call_arm(Arm& arm, const E& error, [[maybe_unused]] std::source_location where) {
  using P = PatternOf<Arm>;
  if constexpr (kIsCodePattern<P>) {
    if constexpr (std::is_invocable_v<decltype((arm.f)), const Status&>) {
      return call_arm(arm.f, error, where);
    } else {
      return arm.f();
    }
  } else if constexpr (OpenError<P> && !OpenError<E>) {
    return arm(Status(error, where));
  } else {
    return arm(error);
  }
}

// What an arm returns for the errors of E that it handles. Unused stands for an arm that handles none.
struct Unused {};

template <class T>
struct Common {
  using Type = T;
};
template <class A, class B>
auto operator,(Common<A>, Common<B>) {
  if constexpr (std::is_same_v<A, B> || std::is_same_v<B, Unused>) {
    return Common<A>{};
  } else if constexpr (std::is_same_v<A, Unused>) {
    return Common<B>{};
  } else if constexpr (requires { typename std::common_type_t<A, B>; }) {
    return Common<std::common_type_t<A, B>>{};
  } else if constexpr (ErrorType<A> && ErrorType<B>) {
    return Common<Widest<A, B>>{};
  } else if constexpr ((std::is_same_v<A, Ok> && ErrorType<B>) || (ErrorType<A> && std::is_same_v<B, Ok>)) {
    return Common<Status>{};
  } else {
    static_assert(kNever<A, B>, "the arms must return a common type: give each lambda the same `-> Type`");
  }
}

template <class Arm, class E>
using ReturnFor = std::remove_cvref_t<decltype(call_arm(std::declval<Arm&>(), std::declval<const E&>(), {}))>;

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
    return (Common<Unused>{}, ..., generic_return<Arm, Errors>());
  } else {
    return Common<ReturnFor<Arm, std::conditional_t<TypedError<P>, P, Status>>>{};
  }
}

template <class Arm, class E>
using ArmReturn = typename decltype(arm_return<Arm>(CasesOf<E>{}))::Type;

template <class Out, class Arm, class E>
constexpr Out finish(Arm& arm, const E& error, std::source_location where) {
  if constexpr (std::is_void_v<ReturnFor<Arm, E>> && !std::is_void_v<Out>) {
    call_arm(arm, error, where);
    return Out();
  } else {
    return static_cast<Out>(call_arm(arm, error, where));
  }
}

// Tries the arms in order on an open error. One that none handles is returned as an Out.
template <class Out, class Arm, class... Rest>
Out dispatch_open(const Status& error, Arm& arm, Rest&... rest) {
  using P = PatternOf<Arm>;
  if constexpr (kHandles<P, Status>) {
    return finish<Out>(arm, error, {});
  } else {
    if constexpr (TypedError<P>) {
      std::optional<P> parsed;
      const P* const typed = find_detail(StatusAccess::rep(error), Search::kErrorOnly, parsed);
      if (typed != nullptr) return finish<Out>(arm, *typed, {});
    } else if constexpr (kIsCodePattern<P>) {
      if (P::has(error.code())) return finish<Out>(arm, error, {});
    } else {
      static_assert(kNever<Arm>,
                    "an error arm takes a typed error or const upshot::Status&, or is an upshot::on<...>");
    }
    if constexpr (sizeof...(Rest) > 0) {
      return dispatch_open<Out>(error, rest...);
    } else {
      return fail<Out>(error, {});
    }
  }
}

template <class Out, class Covered, class List>
struct ClosedDispatch {
  List arms;

  template <class E>
  constexpr Out operator()(const E& error) const {
    if constexpr (Covered::template kHandled<E>) {
      return finish<Out>(arm_at<Covered::template kFirst<E>>(arms), error, {});
    } else {
      return fail<Out>(error, {});
    }
  }
};

// The error type of what match and recover are given.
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
    return dispatch_open<Out>(x, arms...);
  } else if constexpr (OpenError<E>) {
    return dispatch_open<Out>(unchecked_error(x), arms...);
  } else {
    using List = ArmList<std::index_sequence_for<Arms...>, Arms...>;
    const ClosedDispatch<Out, Coverage<CasesOf<E>, PatternOf<Arms>...>, List> call{List{{arms}...}};
    if constexpr (kIsResult<X>) {
      return visit_variant<1>(Inside::of(x).variant, call);
    } else {
      return with_case(x, call);
    }
  }
}

template <class X, class ValueArm>
constexpr decltype(auto) call_value_arm(X&& x, ValueArm& arm) {
  if constexpr (kIsResult<std::remove_cvref_t<X>>) {
    return call_with_value(arm, std::forward<X>(x));
  } else {
    return arm();
  }
}

template <class X, class ValueArm>
constexpr bool takes_value() {
  using T = typename Subject<std::remove_cvref_t<X>>::Value;
  if constexpr (std::is_void_v<T>) {
    return std::is_invocable_v<ValueArm&>;
  } else {
    return std::is_invocable_v<ValueArm&, decltype(unchecked_value(std::declval<X>()))>;
  }
}

// What recover returns: the errors that no arm handles, and those that the arms may return themselves.
template <class Returned>
struct NewErrors {
  using Type = std::conditional_t<ErrorType<Returned>, CasesOf<Returned>, Cases<>>;
};
template <class T, class E>
struct NewErrors<Result<T, E>> {
  using Type = CasesOf<E>;
};

template <class T, class E, class... Arms>
struct Recovered {
  using Left = typename Coverage<CasesOf<E>, PatternOf<Arms>...>::Left;
  using All = decltype((Left{} | ... | typename NewErrors<ArmReturn<Arms, E>>::Type{}));
  using Type =
      std::conditional_t<All::kEmpty, T,
                         Result<T, std::conditional_t<kHas<Status, All>, Status, typename All::Set>>>;
};

}  // namespace upshot::internal

#pragma pop_macro("Status")
