// The bodies of the functions that match.h declares. match.h includes this at its end.
#pragma once

#include <type_traits>
#include <utility>

namespace upshot {

template <Code... Codes, class F>
constexpr internal::CodeArm<F, Codes...> on(F f) {
  static_assert(sizeof...(Codes) > 0 && ((Codes != Code::Ok) && ...),
                "on<...> takes one or more error codes");
  return {std::move(f)};
}

template <internal::ResultOrStatus X, class ValueArm, class... Arms>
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

template <internal::ResultRef R, class... Arms>
  requires(sizeof...(Arms) > 0)
constexpr internal::Recovery<R, Arms...> recover(R&& result, Arms&&... arms) {
  using namespace internal;
  using T = ValueOf<R>;
  using Out = Recovery<R, Arms...>;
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

template <internal::StatusRef S, class... Arms>
  requires(sizeof...(Arms) > 0)
auto recover(S&& status, Arms&&... arms) {
  return upshot::recover(Result<void, std::remove_cvref_t<S>>(std::forward<S>(status)), arms...);
}

}  // namespace upshot
