// Reaches the fields of an aggregate without a macro or RTTI: count them by trying to initialise it,
// then name them with a structured binding.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

inline constexpr std::size_t kMaxFields = 16;

template <class... Ts>
struct List {};

// Converts to the type of any field. The operator is const so that, where the field has a constructor that
// takes anything, as std::optional has, that one is the better match and the two are not ambiguous.
template <std::size_t>
struct AnyField {
  template <class T>
  operator T() const&;
};

// In braces, each element of a C array takes an initialiser of its own, and in parentheses none can. So a
// struct has a C array if it takes some number of initialisers in braces but not in parentheses.
template <class E, std::size_t... I>
constexpr bool takes_in_braces(std::index_sequence<I...>) {
  return requires { E{AnyField<I>{}...}; };
}

template <class E, std::size_t... I>
constexpr bool takes_in_parentheses(std::index_sequence<I...>) {
  return sizeof...(I) == 0 || std::is_constructible_v<E, AnyField<I>...>;
}

// The number of fields, or kMaxFields + 1 if there are too many or they cannot be counted.
template <class E, std::size_t... N>
constexpr std::size_t count_fields(std::index_sequence<N...>) {
  std::size_t count = kMaxFields + 1;
  ((count = internal::takes_in_braces<E>(std::make_index_sequence<N>{}) ? N : count), ...);
  return count;
}

template <class E>
inline constexpr std::size_t kFieldCount =
    internal::count_fields<E>(std::make_index_sequence<kMaxFields + 2>{});

template <class E>
inline constexpr bool kHasArrayField =
    UPSHOT_INTERNAL_KNOWS_AGGREGATE_PARENTHESES &&
    !internal::takes_in_parentheses<E>(std::make_index_sequence<kFieldCount<E>>{});

// Returns f(fields...).
template <class E, class F>
constexpr auto with_fields(const E& error, F f) {
#define UPSHOT_INTERNAL_FIELDS(count, ...)   \
  if constexpr (kFieldCount<E> == (count)) { \
    const auto& [__VA_ARGS__] = error;       \
    return f(__VA_ARGS__);                   \
  }
  if constexpr (kFieldCount<E> == 0) return static_cast<void>(error), f();
  UPSHOT_INTERNAL_FIELDS(1, a)
  UPSHOT_INTERNAL_FIELDS(2, a, b)
  UPSHOT_INTERNAL_FIELDS(3, a, b, c)
  UPSHOT_INTERNAL_FIELDS(4, a, b, c, d)
  UPSHOT_INTERNAL_FIELDS(5, a, b, c, d, e)
  UPSHOT_INTERNAL_FIELDS(6, a, b, c, d, e, g)
  UPSHOT_INTERNAL_FIELDS(7, a, b, c, d, e, g, h)
  UPSHOT_INTERNAL_FIELDS(8, a, b, c, d, e, g, h, i)
  UPSHOT_INTERNAL_FIELDS(9, a, b, c, d, e, g, h, i, j)
  UPSHOT_INTERNAL_FIELDS(10, a, b, c, d, e, g, h, i, j, k)
  UPSHOT_INTERNAL_FIELDS(11, a, b, c, d, e, g, h, i, j, k, l)
  UPSHOT_INTERNAL_FIELDS(12, a, b, c, d, e, g, h, i, j, k, l, m)
  UPSHOT_INTERNAL_FIELDS(13, a, b, c, d, e, g, h, i, j, k, l, m, n)
  UPSHOT_INTERNAL_FIELDS(14, a, b, c, d, e, g, h, i, j, k, l, m, n, o)
  UPSHOT_INTERNAL_FIELDS(15, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p)
  UPSHOT_INTERNAL_FIELDS(16, a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q)
#undef UPSHOT_INTERNAL_FIELDS
}

struct ListTypes {
  template <class... Ts>
  constexpr List<Ts...> operator()(const Ts&...) const {
    return {};
  }
};

template <class E>
using FieldTypes = decltype(internal::with_fields(std::declval<const E&>(), ListTypes{}));

}  // namespace upshot::internal::v2
