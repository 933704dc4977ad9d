// Reading, replacing and printing what a Result holds.
#pragma once

#include <iosfwd>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/result/conversions.h"

namespace upshot::internal::v2 {

template <class R>
[[noreturn]] UPSHOT_INTERNAL_NOINLINE void die_reading_value(const R& result) noexcept {
  internal::die("read the value of a Result that holds an error", result.status({}));
}

template <class R>
constexpr decltype(auto) checked_value(R&& result) {
  if (!result.ok()) UPSHOT_INTERNAL_TRAP_OR(internal::die_reading_value(result));
  return internal::unchecked_value(std::forward<R>(result));
}

template <class R>
constexpr decltype(auto) checked_error(R&& result) {
  if (UPSHOT_INTERNAL_IS_OK(result)) {
    UPSHOT_INTERNAL_TRAP_OR(internal::die("read the error of a Result that holds a value", Status()));
  }
  return internal::unchecked_error(std::forward<R>(result));
}

// The error of a Result that has one, as a Status.
template <class R>
UPSHOT_INTERNAL_INLINE Status open_error(R&& result, const Location& origin) noexcept {
  return internal::widen<Status>(internal::unchecked_error(std::forward<R>(result)), origin);
}

template <class R>
UPSHOT_INTERNAL_INLINE Status status_of(R&& result, const Location& origin) noexcept {
  return UPSHOT_INTERNAL_IS_OK(result) ? Status() : internal::open_error(std::forward<R>(result), origin);
}

template <class T, class E>
concept Unassignable = !std::is_move_assignable_v<Storage<Boxed<T>, E>>;

template <class T>
concept Swaps = std::is_move_constructible_v<Boxed<T>> && std::is_swappable_v<Boxed<T>>;

template <class T, class E>
inline constexpr bool kSwapsSafely =
    std::is_nothrow_move_constructible_v<Storage<Boxed<T>, E>> && std::is_nothrow_swappable_v<Boxed<T>>;

template <class V, class E>
constexpr void swap_storage(Storage<V, E>& a, Storage<V, E>& b) {
  if (a.ok() && b.ok()) {
    using std::swap;
    if constexpr (!std::is_same_v<V, Unit>) swap(a.value(a), b.value(b));
    return;
  }
  Storage<V, E>& failed = a.ok() ? b : a;
  Storage<V, E>& other = a.ok() ? a : b;
  E error = failed.error(failed);  // A copy, so that it is still there if moving the value throws.
  if (!other.ok()) {
    failed.set_error(other.error(other));
  } else if constexpr (std::is_same_v<V, Unit>) {
    failed.emplace();
  } else {
    failed.emplace(std::move(other.value(other)));
  }
  other.set_error(std::move(error));
}

// Upshot's operator<< takes a plain R under this concept, so that a user's own operator for Result<T, E> is
// the better match and wins.
template <class R>
concept PrintableResult =
    kIsResult<R> && (std::is_void_v<ValueOf<R>> || internal::is_printable<std::remove_cvref_t<ValueOf<R>>>());

template <class R>
std::string text_of_result(const R& result) {
  if constexpr (!std::is_void_v<ValueOf<R>>) {
    if (result.ok()) return upshot::format("%v", internal::unchecked_value(result));
  }
  return result.status({}).to_string();
}

}  // namespace upshot::internal::v2
