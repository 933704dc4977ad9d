// The bodies of collect() and collect_all(). collect.h includes this at its end.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "upshot/internal/flow/operand.h"

namespace upshot {

template <internal::RangeOfResults Results>
auto collect(Results&& results) {
  using Element = decltype(*std::ranges::begin(results));
  using Value = std::remove_cvref_t<internal::ValueOf<Element>>;
  using Out = Result<std::vector<Value>, internal::ErrorOf<Element>>;
  static_assert(!std::is_void_v<Value>, "collect needs values: for Result<void>, use join");
  // The elements of a const container are const, and those of a const view are not. Only a container owns its
  // elements.
  constexpr bool kIsContainer = requires(const std::remove_cvref_t<Results>& frozen) {
    requires std::is_const_v<std::remove_reference_t<decltype(*std::ranges::begin(frozen))>>;
  };
  constexpr bool kOwned = !std::is_reference_v<Results> && kIsContainer;
  using Source = std::conditional_t<kOwned, std::remove_reference_t<Element>&&, Element&&>;

  std::vector<Value> values;
  for (auto&& result : results) {
    if (!UPSHOT_INTERNAL_IS_OK(result)) {
      if constexpr (UPSHOT_INTERNAL_AUDITS && kIsContainer && std::is_reference_v<Element>) {
        // As with update(), the first error stands for the others, so the audit counts those as read.
        for (const auto& other : results) {
          if (&other != &result) other.ignore();
        }
      }
      return Out(static_cast<Source>(result).error());
    }
    values.push_back(internal::unchecked_value(static_cast<Source>(result)));
  }
  return Out(std::move(values));
}

namespace internal::v2 {

// A tuple of the operand's value, or of nothing. `Element` is the type that it is held as.
template <class Element, class X>
UPSHOT_INTERNAL_INLINE auto tuple_with([[maybe_unused]] X&& operand) {
  if constexpr (std::is_void_v<Element>) {
    return std::tuple<>();
  } else {
    return std::tuple<Element>(internal::value_in(std::forward<X>(operand)));
  }
}

}  // namespace internal::v2

template <class... Results>
auto collect_all(Results&&... results) {
  static_assert(sizeof...(Results) >= 2,
                "collect_all takes two or more Results: for a range of them, write collect");
  static_assert(((!std::is_lvalue_reference_v<Results> || std::is_void_v<internal::Kept<Results>> ||
                  std::is_copy_constructible_v<internal::Kept<Results>>) &&
                 ...),
                "collect_all would copy a move-only value: write std::move around its Result");
  using Values =
      decltype(std::tuple_cat(internal::tuple_with<internal::Kept<Results>>(std::declval<Results>())...));
  if ((internal::failed(results) || ...)) [[unlikely]] {
    return internal::fail<Result<Values>>(upshot::join(internal::status_in(results, {})...), {});
  }
  // This tuple holds references, so that each value is moved only once.
  return Result<Values>(
      std::in_place,
      std::tuple_cat(internal::tuple_with<decltype(internal::value_in(std::declval<Results>()))>(
          std::forward<Results>(results))...));
}

}  // namespace upshot
