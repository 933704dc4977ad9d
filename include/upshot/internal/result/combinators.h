// How and_then, transform, or_else and transform_error work.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/result/conversions.h"

namespace upshot::internal::v1 {

// f(value), f() for void, or value.*f for a pointer to a member: std::invoke without <functional>.
template <class F, class R>
constexpr decltype(auto) call_with_value(F&& f, R&& result) {
  if constexpr (std::is_void_v<ValueOf<R>>) {
    return std::forward<F>(f)();
  } else if constexpr (std::is_member_function_pointer_v<std::remove_cvref_t<F>>) {
    return (internal::unchecked_value(std::forward<R>(result)).*f)();
  } else if constexpr (std::is_member_object_pointer_v<std::remove_cvref_t<F>>) {
    return internal::unchecked_value(std::forward<R>(result)).*f;
  } else {
    return std::forward<F>(f)(internal::unchecked_value(std::forward<R>(result)));
  }
}

template <class F, class R>
using Returned =
    std::remove_cvref_t<decltype(internal::call_with_value(std::declval<F>(), std::declval<R>()))>;

template <class R, class F>
constexpr auto and_then(R&& result, F&& f, std::source_location where) {
  using Next = Returned<F, R>;
  static_assert(kIsResult<Next> || OpenError<Next>, "and_then's function must return a Result or a Status");
  const auto run = [&]<class Out>(std::type_identity<Out>) -> Out {
    if (!result.ok()) return internal::fail<Out>(internal::unchecked_error(std::forward<R>(result)), where);
    return internal::call_with_value(std::forward<F>(f), std::forward<R>(result));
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
  if (!result.ok()) return internal::fail<Out>(internal::unchecked_error(std::forward<R>(result)), where);
  if constexpr (std::is_void_v<ValueOf<Out>>) {
    internal::call_with_value(std::forward<F>(f), std::forward<R>(result));
    return Out();
  } else {
    return Out(std::in_place, internal::call_with_value(std::forward<F>(f), std::forward<R>(result)));
  }
}

template <class R, class F>
constexpr auto or_else(R&& result, F&& f, std::source_location where) {
  using Next = std::remove_cvref_t<decltype(f(internal::unchecked_error(std::forward<R>(result))))>;
  using Out = std::conditional_t<kIsResult<Next>, Next, Result<ValueOf<R>>>;
  static_assert(std::is_same_v<ValueOf<Out>, ValueOf<R>> && !std::is_void_v<Next>,
                "or_else's function must return a Result of the same value type");
  if (result.ok()) return internal::succeed<Out>(std::forward<R>(result));
  if constexpr (ErrorType<Next>) {
    return Out(f(internal::unchecked_error(std::forward<R>(result))), where);
  } else {
    return [&]() -> Out { return f(internal::unchecked_error(std::forward<R>(result))); }();
  }
}

template <class R, class F>
constexpr auto transform_error(R&& result, F&& f, std::source_location where) {
  using G = std::remove_cvref_t<decltype(f(internal::unchecked_error(std::forward<R>(result))))>;
  using Out = Result<ValueOf<R>, G>;
  if (result.ok()) return internal::succeed<Out>(std::forward<R>(result));
  if constexpr (OpenError<G>) {
    return internal::fail<Out>(
        internal::as_error(f(internal::unchecked_error(std::forward<R>(result))), where), where);
  } else {
    return internal::fail<Out>(f(internal::unchecked_error(std::forward<R>(result))), where);
  }
}

}  // namespace upshot::internal::v1

#pragma pop_macro("Status")
