// Computes a hash of how a type is laid out. The hash tells two versions of a typed error apart when they
// meet across shared libraries, so it must not depend on anything that differs between compilers or their
// options.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "upshot/internal/format/fields.h"

namespace upshot::internal::v2 {

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) noexcept {
  const std::uint64_t product = (seed + value + 1) * 0x9e3779b97f4a7c15U;
  return product ^ (product >> 29);
}

// Converts to the type of any field of Whole, except a base class or a union, which a structured binding may
// refuse.
template <class Whole, std::size_t>
struct PlainField {
  template <class T>
    requires(!std::is_base_of_v<T, Whole> && !std::is_union_v<T>)
  operator T() const&;
};

template <class T, std::size_t... I>
constexpr bool has_only_plain_fields(std::index_sequence<I...>) {
  return std::is_constructible_v<T, PlainField<T, I>...> && !requires { T{AnyField<I>{}..., {}}; };
}

// A struct of the user's whose fields with_fields() is sure to reach.
template <class T>
concept BindableStruct = std::is_aggregate_v<T> && std::is_class_v<T> && kFieldCount<T> > 0 &&
                         (kFieldCount<T> <= kMaxFields) &&
                         internal::has_only_plain_fields<T>(std::make_index_sequence<kFieldCount<T>>{});

// `Depth` limits the recursion, since a type may hold others of its own type.
template <class T, int Depth>
constexpr std::uint64_t layout_of();

template <int Depth, class... Ts>
constexpr std::uint64_t layout_of_each(List<Ts...>*) {
  std::uint64_t sum = 0;
  ((sum = internal::mix(sum, internal::layout_of<std::remove_cvref_t<Ts>, Depth>())), ...);
  return sum;
}

template <class T, std::size_t... I>
List<std::tuple_element_t<I, T>...> tuple_elements(std::index_sequence<I...>);

// The types that a class holds, as far as they can be found.
template <class T>
auto parts_of() {
  if constexpr (requires { sizeof(typename T::value_type); }) {
    return List<typename T::value_type>{};
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return decltype(internal::tuple_elements<T>(std::make_index_sequence<std::tuple_size<T>::value>{})){};
  } else if constexpr (BindableStruct<T>) {
    return FieldTypes<T>{};
  } else {
    return List<>{};
  }
}

template <class T, int Depth>
constexpr std::uint64_t layout_of() {
  constexpr std::uint64_t kShape = internal::mix(sizeof(T), alignof(T));
  if constexpr (std::is_enum_v<T>) {
    return internal::mix('e', internal::layout_of<std::underlying_type_t<T>, Depth>());
  } else if constexpr (std::is_same_v<T, char> || std::is_same_v<T, bool>) {
    return std::is_same_v<T, char> ? 'c' : 'b';  // An option decides whether char is signed.
  } else if constexpr (std::is_arithmetic_v<T>) {
    return internal::mix(kShape, std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 's' : 'u');
  } else if constexpr (std::is_class_v<T> && Depth > 0) {
    constexpr bool kContiguous = requires(T& container) { container.data(); };
    using Parts = decltype(internal::parts_of<T>());
    return internal::mix(kShape + kContiguous,
                         internal::layout_of_each<Depth - 1>(static_cast<Parts*>(nullptr)));
  } else {
    return kShape;
  }
}

// Compilers spell Tag<1>, Tag<1U> and Tag<1L> alike, so the hash includes the types of such template
// arguments.
template <template <auto...> class Template, auto... Values>
List<decltype(Values)...> value_arguments(const Template<Values...>*);
List<> value_arguments(const void*);

template <class E>
constexpr std::uint64_t layout_of_error() {
  using Values = decltype(internal::value_arguments(static_cast<const E*>(nullptr)));
  return internal::mix(internal::layout_of_each<4>(static_cast<FieldTypes<E>*>(nullptr)),
                       internal::layout_of_each<0>(static_cast<Values*>(nullptr)));
}

}  // namespace upshot::internal::v2
