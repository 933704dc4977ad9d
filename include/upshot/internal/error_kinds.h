// Tells the kinds of error type apart: open (Status) and closed (a typed error, or a set of them).
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/error_spec.h"
#include "upshot/internal/detail_type.h"

namespace upshot {

class Status;
template <class T, class E = Status>
class Result;

namespace internal {

struct StatusAccess;

template <class... Cases>
class ErrorSet;

template <class T>
inline constexpr bool kIsSet = false;
template <class... Cases>
inline constexpr bool kIsSet<ErrorSet<Cases...>> = true;

template <class T>
inline constexpr bool kIsResult = false;
template <class T, class E>
inline constexpr bool kIsResult<Result<T, E>> = true;

template <class E>
concept OpenError = std::is_same_v<E, Status>;
template <class E>
concept ClosedError = kIsSet<E> || TypedError<E>;
template <class E>
concept ErrorType = OpenError<E> || ClosedError<E>;

// The same, for a forwarding reference.
template <class E>
concept TypedErrorRef = TypedError<std::remove_cvref_t<E>>;
template <class E>
concept ClosedErrorRef = ClosedError<std::remove_cvref_t<E>>;

struct FlawlessError {
  static constexpr ErrorSpec spec{.format = ""};
};

// A constructor names CheckTypedError<ToCheck<E>> in its signature, which checks a typed error right at the
// user's line and keeps the diagnostic short. Anything else passes.
template <class E>
using ToCheck = std::conditional_t<TypedErrorRef<E>, std::remove_cvref_t<E>, FlawlessError>;

// Reaches the one member of an ErrorSet or a Result.
struct Inside {
  template <class T>
  static constexpr auto&& of(T&& holder) noexcept {
    return std::forward<T>(holder).held_;
  }
};

// Returns f(the typed error), for a typed error or a set.
template <class E, class F>
constexpr decltype(auto) with_case(E&& error, F&& f) {
  if constexpr (kIsSet<std::remove_cvref_t<E>>) {
    return visit_variant(Inside::of(std::forward<E>(error)), f);
  } else {
    return f(std::forward<E>(error));
  }
}

struct ErasedCase {
  const DetailType* type;
  const void* object;
};

struct EraseCase {
  template <class E>
  constexpr ErasedCase operator()(const E& error) const noexcept {
    return {&kDetailType<E>, &error};
  }
};

template <class E>
UPSHOT_INTERNAL_INLINE Rep make_typed(E&& error, std::source_location origin) noexcept {
  const ErasedCase erased = with_case(error, EraseCase{});
  return new_typed(*erased.type, erased.object, kMovable<E>, origin);
}

}  // namespace internal
}  // namespace upshot

#pragma pop_macro("Status")
