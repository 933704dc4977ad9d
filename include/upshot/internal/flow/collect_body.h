// The body of collect(). collect.h includes this at its end.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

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

}  // namespace upshot
