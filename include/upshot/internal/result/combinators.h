// How and_then, transform, or_else and transform_error work.
#pragma once

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/result/conversions.h"
#include "upshot/internal/result/device_calls.h"

namespace upshot::internal::v2 {

// The object that a pointer to a member of C applies to: `given` itself, the object in a
// std::reference_wrapper, or the object that `given` points to.
template <class C, class T>
constexpr decltype(auto) object_for(T&& given) {
  if constexpr (std::is_base_of_v<C, std::remove_cvref_t<T>> || std::is_same_v<C, std::remove_cvref_t<T>>) {
    return std::forward<T>(given);
  } else if constexpr (!std::is_same_v<std::unwrap_ref_decay_t<T>, std::decay_t<T>>) {
    return given.get();
  } else {
    return *std::forward<T>(given);
  }
}

template <class M, class C, class T>
constexpr decltype(auto) call_member(M C::* member, T&& given) {
  if constexpr (std::is_function_v<M>) {
    return (internal::object_for<C>(std::forward<T>(given)).*member)();
  } else {
    return internal::object_for<C>(std::forward<T>(given)).*member;
  }
}

// std::invoke without <functional>. A temporary f that can be called only as an lvalue is called as one.
template <class F, class... Args>
constexpr decltype(auto) call(F&& f, Args&&... args) {
  UPSHOT_INTERNAL_DEVICE_CAN_CALL(f, Args...);
  if constexpr (std::is_member_pointer_v<std::remove_cvref_t<F>>) {
    return internal::call_member(f, std::forward<Args>(args)...);
  } else if constexpr (std::is_invocable_v<F, Args...>) {
    return std::forward<F>(f)(std::forward<Args>(args)...);
  } else {
    return f(std::forward<Args>(args)...);
  }
}

template <class F, class R>
constexpr decltype(auto) call_with_value(F&& f, [[maybe_unused]] R&& result) {
  if constexpr (std::is_void_v<ValueOf<R>>) {
    return internal::call(std::forward<F>(f));
  } else {
    return internal::call(std::forward<F>(f), internal::unchecked_value(std::forward<R>(result)));
  }
}

// This returns by value, since the error of a set is a temporary.
template <class F, class R>
constexpr auto call_with_error(F&& f, R&& result) {
  return internal::call(std::forward<F>(f), internal::unchecked_error(std::forward<R>(result)));
}

template <class F, class R>
using Returned =
    std::remove_cvref_t<decltype(internal::call_with_value(std::declval<F>(), std::declval<R>()))>;

template <class R, class F>
constexpr auto and_then(R&& result, F&& f, std::source_location where) {
  using Next = Returned<F, R>;
  static_assert(kIsResult<Next> || OpenError<Next>, "and_then's function must return a Result or a Status");
  const auto run = [&]<class Out>(std::type_identity<Out>) -> Out {
    if (!UPSHOT_INTERNAL_IS_OK(result))
      return internal::fail<Out>(internal::unchecked_error(std::forward<R>(result)), where);
    return internal::call_with_value(std::forward<F>(f), std::forward<R>(result));
  };
  if constexpr (kIsResult<Next>) {
    return run(std::type_identity<Result<ValueOf<Next>, CommonError<ErrorOf<R>, ErrorOf<Next>>>>{});
  } else {
    return run(std::type_identity<Status>{});
  }
}

template <class R, class F>
constexpr auto transform(R&& result, F&& f, std::source_location where) {
  static_assert(!NeverAValue<Returned<F, R>>,
                "transform would take this function's failure for a value: use and_then");
  using Out = Result<Returned<F, R>, ErrorOf<R>>;
  if (!UPSHOT_INTERNAL_IS_OK(result))
    return internal::fail<Out>(internal::unchecked_error(std::forward<R>(result)), where);
  if constexpr (std::is_void_v<ValueOf<Out>>) {
    internal::call_with_value(std::forward<F>(f), std::forward<R>(result));
    return Out();
  } else {
    return Inside::make<Out>(Computed{}, [&]() -> decltype(auto) {
      return internal::call_with_value(std::forward<F>(f), std::forward<R>(result));
    });
  }
}

template <class R, class F>
constexpr auto or_else(R&& result, F&& f, std::source_location where) {
  using Next =
      std::remove_cvref_t<decltype(internal::call_with_error(std::forward<F>(f), std::forward<R>(result)))>;
  using Out = std::conditional_t<kIsResult<Next>, Next, Result<ValueOf<R>>>;
  static_assert(std::is_same_v<ValueOf<Out>, ValueOf<R>> && !std::is_void_v<Next>,
                "or_else's function must return a Result of the same value type");
  if (result.ok()) return internal::succeed<Out>(std::forward<R>(result));
  if constexpr (ErrorType<Next>) {
    return Out(internal::call_with_error(std::forward<F>(f), std::forward<R>(result)), where);
  } else {
    return [&]() -> Out { return internal::call_with_error(std::forward<F>(f), std::forward<R>(result)); }();
  }
}

template <class R, class F>
constexpr auto transform_error(R&& result, F&& f, std::source_location where) {
  using G =
      std::remove_cvref_t<decltype(internal::call_with_error(std::forward<F>(f), std::forward<R>(result)))>;
  using Out = Result<ValueOf<R>, G>;
  if (result.ok()) return internal::succeed<Out>(std::forward<R>(result));
  if constexpr (OpenError<G>) {
    UPSHOT_INTERNAL_HOST_ONLY();
    return internal::fail<Out>(
        internal::as_error(internal::call_with_error(std::forward<F>(f), std::forward<R>(result)), where),
        where);
  } else {
    return internal::fail<Out>(internal::call_with_error(std::forward<F>(f), std::forward<R>(result)), where);
  }
}

}  // namespace upshot::internal::v2
