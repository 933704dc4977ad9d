// Works out what each arm of match() and recover() handles, and what none of them does.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "upshot/result.h"

namespace upshot::internal {

// The arm that on<...>() returns.
template <class F, Code... Codes>
struct CodeArm {
  F f;
};

}  // namespace upshot::internal

namespace upshot::internal::v2 {

// Each arm is reduced to a pattern: a type that says which errors the arm takes. Many arms share a pattern,
// so the compiler checks each pair of a pattern and a case only once. The pattern of an arm for a typed error
// is that error's type, and the pattern of a catch-all is Status.
template <Code... Codes>
struct CodePattern {
  static constexpr bool has(Code code) noexcept { return ((code == Codes) || ...); }
};

// The pattern of a generic lambda or an overload set, which handles whatever it can be called with.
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
  requires requires { internal::parameter_of(&F::operator()); }
struct Pattern<F> : decltype(internal::parameter_of(&F::operator())){};
template <class F>
  requires requires(F* f) { internal::parameter_of(f); }
struct Pattern<F*> : decltype(internal::parameter_of(std::declval<F*>())){};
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

// The index of the first pattern that handles E, or the number of patterns if none does.
template <class E, class... Patterns>
inline constexpr std::size_t kFirstFor = internal::first_true({kHandles<Patterns, E>...});

// These two checks are classes, because compilers name a class's arguments on the first line of a diagnostic.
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

// The typed errors that some arm takes, but that are not cases of the closed error E.
template <class E, class... Patterns>
using Outside =
    decltype((Cases<>{} | ... |
              std::conditional_t<!OpenError<E> && TypedError<Patterns> && !kHas<Patterns, CasesOf<E>>,
                                 Cases<Patterns>, Cases<>>{}));

// Whether the pattern P, which is neither a typed error nor a CodePattern, handles every one of the Errors.
template <class P, class... Errors>
constexpr bool is_catch_all(Cases<Errors...>) {
  return OpenError<P> || (kHandles<P, Errors> && ...);
}

// The codes that an arm takes, with one bit for each.
template <class P>
inline constexpr unsigned kCodesOf = 0;
template <Code... Codes>
inline constexpr unsigned kCodesOf<CodePattern<Codes...>> =
    ((1U << static_cast<int>(failure_code(Codes))) | ... | 0U);

// Whether each arm takes some error that the arms before it do not. A catch-all at the end is exempt.
template <class E, class... Patterns>
constexpr bool all_can_run() {
  std::size_t index = 0;
  unsigned codes = 0;
  const auto can_run = [&]<class P>(std::type_identity<P>) {
    const std::size_t own = index++;
    if constexpr (TypedError<P>) {
      // A generic arm is never given the typed error inside a Status.
      return kFirstFor<P, std::conditional_t<OpenError<E> && kIsCallPattern<Patterns>, void, Patterns>...> ==
             own;
    } else if constexpr (kIsCodePattern<P> && !OpenError<E>) {
      return [&]<class... Errors>(Cases<Errors...>) {
        return ((kFirstFor<Errors, Patterns...> == own) || ...);
      }(CasesOf<E>{});
    } else if constexpr (kIsCodePattern<P>) {
      return (kCodesOf<P> & ~std::exchange(codes, codes | kCodesOf<P>)) != 0;
    } else {
      return index == sizeof...(Patterns) || !internal::is_catch_all<P>(CasesOf<E>{});
    }
  };
  return (can_run(std::type_identity<Patterns>{}) && ...);
}

template <class E, class... Patterns>
struct NoIdleArm {
  static_assert(internal::all_can_run<E, Patterns...>(),
                "an arm can never run, since no error is left for it: move it up or delete it, and put the "
                "catch-all last");
};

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

}  // namespace upshot::internal::v2
