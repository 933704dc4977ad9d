// Operations on sets of typed errors, written as folds so that no template recurses.
#pragma once

#include <type_traits>

#include "upshot/status.h"

namespace upshot::internal::v2 {

template <class T>
struct Case {};

// A set of types, for use while compiling. Each case is a base class, so that one std::is_base_of tests for
// it.
template <class... Ts>
struct Cases : Case<Ts>... {
  using Set = ErrorSet<Ts...>;
  static constexpr bool kEmpty = sizeof...(Ts) == 0;
};

template <class T, class Set>
inline constexpr bool kHas = std::is_base_of_v<Case<T>, Set>;

template <class... Ts, class T>
auto operator+(Cases<Ts...>, Case<T>)
    -> std::conditional_t<kHas<T, Cases<Ts...>>, Cases<Ts...>, Cases<Ts..., T>>;

template <class... Ts, class... Us>
auto operator|(Cases<Ts...>, Cases<Us...>) -> decltype((Cases<Ts...>{} + ... + Case<Us>{}));

template <class E>
struct CasesIn {
  using Type = Cases<E>;
};
template <class... Ts>
struct CasesIn<ErrorSet<Ts...>> {
  using Type = Cases<Ts...>;
};
template <class E>
using CasesOf = typename CasesIn<E>::Type;

// Every case of these typed errors and sets, once, in order of first mention.
template <class... Es>
struct Flatten {
  using Type = typename decltype((Cases<>{} | ... | CasesOf<Es>{}))::Set;
};

template <class To, class... Ts>
constexpr bool all_in(Cases<Ts...>) {
  return (kHas<Ts, CasesOf<To>> && ...);
}

// Whether every error of type From is also one of type To.
template <class From, class To>
concept Widens =
    ErrorType<From> && (OpenError<To> || (ClosedError<From> && internal::all_in<To>(CasesOf<From>{})));

// The narrowest error type that both widen to.
template <class A, class B>
using CommonError =
    typename std::conditional_t<Widens<A, B>, std::type_identity<B>,
                                std::conditional_t<OpenError<A>, std::type_identity<A>,
                                                   std::type_identity<typename Flatten<A, B>::Type>>>::type;

// Converts an error to a type that it widens to.
template <class To, class From>
UPSHOT_INTERNAL_INLINE constexpr To widen(From&& error, [[maybe_unused]] const Location& origin) {
  if constexpr (std::is_same_v<std::remove_cvref_t<From>, To>) {
    return std::forward<From>(error);
  } else if constexpr (OpenError<To>) {
    UPSHOT_INTERNAL_HOST_ONLY();
    return StatusAccess::adopt(internal::make_typed(std::forward<From>(error), origin));
  } else {
    return internal::with_case(std::forward<From>(error),
                               []<class E>(E&& held) -> To { return std::forward<E>(held); });
  }
}

// The cases of From that To lacks, for a diagnostic.
template <class To, class... Ts>
auto lacking(Cases<Ts...>)
    -> decltype((Cases<>{} | ... | std::conditional_t<kHas<Ts, CasesOf<To>>, Cases<>, Cases<Ts>>{}));

template <class From, class To>
using Lacking = decltype(internal::lacking<To>(CasesOf<From>{}));

}  // namespace upshot::internal::v2
