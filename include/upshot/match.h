// Handles every outcome, or does not compile.
//
//   int exit_code = upshot::match(load(path),
//       [](const Tensor&) { return 0; },
//       [](const WrongByteCount& e) { return e.provided == 0 ? 3 : 4; },
//       upshot::on<upshot::Code::NotFound, upshot::Code::Unavailable>([] { return 2; }),
//       [](const upshot::Status& other) { std::cerr << other.report(); return 1; });
//
// The error arms are tried in order. Each is one of:
//   - a callable that takes a typed error. It matches the error itself, never an attached detail, a
//     member of a join or a cause: handling one part must not swallow the rest.
//   - on<Code...>(f).
//   - a catch-all that takes `const Status&`. A generic lambda or an overload set is given the case itself
//     of a closed set, and the Status of an open error.
//
// An arm that could never run, because those before it take all its errors, does not compile.
#pragma once

#include <type_traits>
#include <utility>

#include "upshot/result.h"

#include "upshot/internal/flow/arms.h"
#include "upshot/internal/flow/dispatch.h"

namespace upshot {

// An arm for errors with any of these codes. `f` takes `const Status&` or nothing.
template <Code... Codes, class F>
[[nodiscard]] constexpr internal::CodeArm<F, Codes...> on(F f) {
  static_assert(sizeof...(Codes) > 0 && ((Codes != Code::Ok) && ...),
                "on<...> takes one or more error codes");
  return {std::move(f)};
}

// For a Result or a Status. The first arm takes the value, or nothing where there is none. An open error
// needs a catch-all, and a closed set an arm for each case. Returns the arms' common type, by value.
template <class X, class ValueArm, class... Arms>
  requires internal::kIsResult<std::remove_cvref_t<X>> || internal::OpenError<std::remove_cvref_t<X>>
constexpr auto match(X&& x, ValueArm&& on_value, Arms&&... arms) {
  using namespace internal;
  using E = typename Subject<std::remove_cvref_t<X>>::Error;
  using Covered = Coverage<CasesOf<E>, PatternOf<Arms>...>;
  static_assert(internal::takes_value<X, ValueArm>(),
                "the first arm takes the value, or nothing for void or Status");
  static_assert(sizeof(NoCaseFor<Outside<E, PatternOf<Arms>...>>) + sizeof(NoArmFor<typename Covered::Left>) +
                    sizeof(NoIdleArm<E, PatternOf<Arms>...>) >
                0);
  using First = std::remove_cvref_t<decltype(internal::call_value_arm(std::forward<X>(x), on_value))>;
  using Out = typename decltype((Common<First>{} + ... + Common<ArmReturn<Arms, E>>{}))::Type;
  if (x.ok()) return static_cast<Out>(internal::call_value_arm(std::forward<X>(x), on_value));
  if constexpr (Covered::kComplete) return internal::dispatch<Out>(x, arms...);
}

// For a OneOf, with error arms alone.
template <internal::ClosedError E, class... Arms>
constexpr auto match(const E& error, Arms&&... arms) {
  using namespace internal;
  using Covered = Coverage<CasesOf<E>, PatternOf<Arms>...>;
  static_assert(sizeof(NoCaseFor<Outside<E, PatternOf<Arms>...>>) + sizeof(NoArmFor<typename Covered::Left>) +
                    sizeof(NoIdleArm<E, PatternOf<Arms>...>) >
                0);
  using Out = typename decltype((Common<Unused>{} + ... + Common<ArmReturn<Arms, E>>{}))::Type;
  if constexpr (Covered::kComplete) return internal::dispatch<Out>(error, arms...);
}

// Turns some errors of a Result<T, E> into values: each arm returns a T. The handled cases leave the set,
// and with none left the result is a plain T. An open error stays open unless there is a catch-all.
// An arm that can fail itself returns a Result<T, G>, and G's cases join the set.
template <class R, class... Arms>
  requires(sizeof...(Arms) > 0) && internal::kIsResult<std::remove_cvref_t<R>>
constexpr auto recover(R&& result, Arms&&... arms) ->
    typename internal::Recovered<internal::ValueOf<R>, internal::ErrorOf<R>, Arms...>::Type {
  using namespace internal;
  using T = ValueOf<R>;
  using Out = typename Recovered<T, ErrorOf<R>, Arms...>::Type;
  static_assert(sizeof(NoCaseFor<Outside<ErrorOf<R>, PatternOf<Arms>...>>) +
                    sizeof(NoIdleArm<ErrorOf<R>, PatternOf<Arms>...>) >
                0);
  static_assert((internal::recovers<T, Arms>(CasesOf<ErrorOf<R>>{}) && ...),
                "each arm of recover must return a T, or a Result of one, that does not dangle");
  if (!result.ok()) return internal::dispatch<Out>(result, arms...);
  if constexpr (std::is_same_v<Out, T>) {
    return internal::unchecked_value(std::forward<R>(result));
  } else {
    return internal::succeed<Out>(std::forward<R>(result));
  }
}

// As for a Result<void>, so with a catch-all that cannot fail it returns nothing.
template <class S, class... Arms>
  requires(sizeof...(Arms) > 0) && internal::OpenError<std::remove_cvref_t<S>>
auto recover(S&& status, Arms&&... arms) {
  return upshot::recover(Result<void, std::remove_cvref_t<S>>(std::forward<S>(status)), arms...);
}

}  // namespace upshot
