// Comparisons that are right across signedness, and silent under -Wsign-compare, -Wconversion and
// -Wfloat-equal.
#pragma once

#include <type_traits>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

enum class Relation { kEqual, kNotEqual, kLess, kLessOrEqual, kGreater, kGreaterOrEqual };

UPSHOT_INTERNAL_BEGIN_EXACT_COMPARISON
template <Relation R, class A, class B>
constexpr bool apply_relation(const A& a, const B& b) {
  if constexpr (R == Relation::kEqual) return static_cast<bool>(a == b);
  if constexpr (R == Relation::kNotEqual) return static_cast<bool>(a != b);
  if constexpr (R == Relation::kLess) return static_cast<bool>(a < b);
  if constexpr (R == Relation::kLessOrEqual) return static_cast<bool>(a <= b);
  if constexpr (R == Relation::kGreater) return static_cast<bool>(a > b);
  if constexpr (R == Relation::kGreaterOrEqual) return static_cast<bool>(a >= b);
}
UPSHOT_INTERNAL_END_EXACT_COMPARISON

template <class T>
concept Number = std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);

template <class T>
constexpr bool is_negative(T number) {
  if constexpr (std::is_signed_v<T>) return number < 0;
  return static_cast<void>(number), false;
}

template <Relation R, class A, class B>
constexpr bool compare(const A& a, const B& b) {
  if constexpr (Number<A> && Number<B> && !std::is_same_v<A, B>) {
    using Common = std::common_type_t<decltype(+a), decltype(+b)>;
    if constexpr (std::is_unsigned_v<Common>) {
      if (internal::is_negative(+a)) return internal::apply_relation<R>(0, 1);
      if (internal::is_negative(+b)) return internal::apply_relation<R>(1, 0);
    }
    return internal::apply_relation<R>(static_cast<Common>(a), static_cast<Common>(b));
  } else {
    return internal::apply_relation<R>(a, b);
  }
}

}  // namespace upshot::internal::v2
