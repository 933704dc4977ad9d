// Tells the kinds of error type apart: open (Status) and closed (a typed error, or a set of them).
#pragma once

#include <any>
#include <source_location>
#include <string_view>  // For std::ranges::begin, without <ranges>.
#include <type_traits>
#include <utility>

#include "upshot/error_spec.h"
#include "upshot/internal/typed/descriptor.h"
#include "upshot/internal/typed/variant.h"

namespace upshot {

class Status;
template <class T, class E = Status>
class Result;

namespace internal {
template <class... Cases>
class ErrorSet;
}

namespace internal::v2 {

struct StatusAccess;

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
template <class S>
concept StatusRef = OpenError<std::remove_cvref_t<S>>;
template <class R>
concept ResultRef = kIsResult<std::remove_cvref_t<R>>;
template <class X>
concept ResultOrStatus = ResultRef<X> || StatusRef<X>;

template <class Range>
concept RangeOfResults = ResultRef<decltype(*std::ranges::begin(std::declval<Range&>()))>;

struct ValidError;
template <>
inline constexpr bool kHasPlainFields<ValidError> = true;
template <>
struct CheckTypedError<ValidError, true> {
  static constexpr bool kValid = true;
};

// A constructor names CheckTypedError<ToCheck<E>> in its signature, which checks a typed error right at the
// user's line and keeps the diagnostic short. Any other type is replaced by ValidError, which passes.
template <class E>
using ToCheck = std::conditional_t<TypedErrorRef<E>, std::remove_cvref_t<E>, ValidError>;

// Reaches the private parts of an ErrorSet or a Result.
struct Inside {
  template <class T>
  static constexpr auto&& of(T&& holder) noexcept {
    return std::forward<T>(holder).held_;
  }
  template <class T, class... Args>
  UPSHOT_INTERNAL_INLINE static constexpr T make(Args&&... args) {
    return T(std::forward<Args>(args)...);
  }
};

// Returns f(the typed error), for a typed error or a set.
template <class E, class F>
constexpr decltype(auto) with_case(E&& error, F&& f) {
  if constexpr (kIsSet<std::remove_cvref_t<E>>) {
    return internal::visit_variant(Inside::of(std::forward<E>(error)), f);
  } else {
    return f(std::forward<E>(error));
  }
}

// Status::as() for a closed set.
template <class... Cases>
std::optional<ErrorSet<Cases...>> copy_of_case(Rep error, const ErrorSet<Cases...>*) {
  return [error](std::optional<Cases>... parsed) {
    Sought cases[] = {{&Descriptor<Cases>::kType, __builtin_addressof(parsed), nullptr}...};
    internal::find_case(error, cases, sizeof...(Cases));
    std::optional<ErrorSet<Cases...>> set;
    const auto take = [&]<class E>(const Sought& each, const E*) {
      if (each.found != nullptr) set.emplace(*static_cast<const E*>(each.found));
    };
    const Sought* next = cases;
    (take(*next++, static_cast<const Cases*>(nullptr)), ...);
    return set;
  }(std::optional<Cases>()...);
}

struct ErasedCase {
  const DetailType* type;
  const void* object;
};

struct EraseCase {
  template <class E>
  constexpr ErasedCase operator()(const E& error) const noexcept {
    return {&Descriptor<E>::kType, __builtin_addressof(error)};
  }
};

template <class E>
UPSHOT_INTERNAL_INLINE Rep make_typed(E&& error, const Location& origin) noexcept {
  const ErasedCase erased = internal::with_case(error, EraseCase{});
  return internal::new_typed(*erased.type, const_cast<void*>(erased.object), kMovable<E>, origin.file(),
                             origin.line(), origin.function());
}

}  // namespace internal::v2
}  // namespace upshot

// Each class that holds an error has these members. Without them, an error could be returned as the value of
// an absl::StatusOr<std::any>. All four overloads are needed to be chosen over std::any's own constructor.
// clang-format off
#define UPSHOT_INTERNAL_NO_CONVERSION_TO_ANY                                                                                       \
  operator std::any() & UPSHOT_INTERNAL_DELETED("this would make a value of an error: write std::any(x) if you mean it");        \
  operator std::any() const& UPSHOT_INTERNAL_DELETED("this would make a value of an error: write std::any(x) if you mean it");   \
  operator std::any() && UPSHOT_INTERNAL_DELETED("this would make a value of an error: write std::any(x) if you mean it");       \
  operator std::any() const&& UPSHOT_INTERNAL_DELETED("this would make a value of an error: write std::any(x) if you mean it")
// clang-format on
