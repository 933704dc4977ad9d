// Comparing and hashing a typed error by its fields, and turning those to and from text.
#pragma once

#include <cstddef>
#include <optional>  // For std::hash, without <functional>.
#include <string_view>
#include <type_traits>
#include <utility>

#include "upshot/internal/callback.h"
#include "upshot/internal/format/rules.h"
#include "upshot/internal/format/to_argument.h"
#include "upshot/internal/typed/layout.h"

namespace upshot::internal::v2 {

UPSHOT_INTERNAL_BEGIN_EXACT_COMPARISON
template <class E>
constexpr bool equal_fields(const E& a, const E& b) {
  if constexpr (CheckTypedError<E>::kValid) {
    return internal::with_fields(a, [&](const auto&... left) {
      return internal::with_fields(
          b, [&](const auto&... right) { return (static_cast<bool>(left == right) && ...); });
    });
  } else {
    return false;
  }
}
UPSHOT_INTERNAL_END_EXACT_COMPARISON

// A field that has no hash adds nothing, which keeps equal errors hashing alike.
template <class T>
std::uint64_t hash_field(const T& field) {
  std::uint64_t seed = 0;
  if constexpr (std::is_default_constructible_v<std::hash<T>>) {
    seed = std::hash<T>{}(field);
  } else if constexpr (requires { field.data() + field.size(); }) {
    for (const auto& element : field) seed = internal::mix(seed, internal::hash_field(element));
  }
  return seed;
}

template <class E>
std::uint64_t hash_fields(const E& error) {
  std::uint64_t seed = 0;
  if constexpr (CheckTypedError<E>::kValid) {
    internal::with_fields(error, [&](const auto&... fields) {
      ((seed = internal::mix(seed, internal::hash_field(fields))), ...);
    });
  }
  return seed;
}

template <class List>
UPSHOT_INTERNAL_HIDDEN void print_list_field(Text& out, const void* list);

// Prepares a field of a named error to be written as text for another process. An enum is written as its
// number, however it prints. So is a char, which counts as signed on every platform.
template <class T>
Argument field_to_argument(const T& field, Custom&& custom = {}) noexcept {
  if constexpr (ListField<T>) {
    custom = {&field, print_list_field<T>};
    return pointer_argument(Kind::kCustom, &custom);
  } else if constexpr (std::is_enum_v<T>) {
    return internal::field_to_argument(static_cast<std::underlying_type_t<T>>(field));
  } else if constexpr (std::is_same_v<T, char>) {
    return internal::to_argument(static_cast<signed char>(field));
  } else {
    return internal::to_argument(field);
  }
}

// Appends the text as a JSON string.
UPSHOT_INTERNAL_API void append_quoted(Text& out, std::string_view text);

template <class List>
void print_list_field(Text& out, const void* list) {
  internal::append(out, "[");
  const char* separator = "";
  for (const typename List::value_type& element : *static_cast<const List*>(list)) {
    internal::append(out, std::exchange(separator, ", "));
    if constexpr (NumberField<typename List::value_type>) {
      internal::append(out, "%v", {internal::field_to_argument(element)});
    } else {
      internal::append_quoted(out, element);
    }
  }
  internal::append(out, "]");
}

// Gives `take` each element of a text such as [1, 3, 224] or ["ids", "mask"]. Fails if the text is not such a
// list.
UPSHOT_INTERNAL_API bool split_list(std::string_view text, bool of_strings, Callback<std::string_view> take);

// Reads all of `text` into a number of that kind and size, or fails.
UPSHOT_INTERNAL_API bool parse_number(std::string_view text, Kind kind, std::size_t size,
                                      void* number) noexcept;

// Sets `parsed` to false if the text is not a valid T.
template <class T>
T parse_field(std::string_view text, bool& parsed) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(internal::parse_field<std::underlying_type_t<T>>(text, parsed));
  } else if constexpr (std::is_arithmetic_v<T>) {
    T number{};
    parsed &= internal::parse_number(text, internal::number_to_argument(number).kind, sizeof number, &number);
    return number;
  } else if constexpr (ListField<T>) {
    T list;
    const auto take = [&](std::string_view element) {
      list.push_back(internal::parse_field<typename T::value_type>(element, parsed));
    };
    if (!internal::split_list(text, !NumberField<typename T::value_type>, take)) parsed = false;
    return list;
  } else {
    return T(text);
  }
}

}  // namespace upshot::internal::v2
