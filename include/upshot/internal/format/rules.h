// The rules for a typed error. Each is a static_assert that tells whoever breaks it what to do.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "upshot/error_spec.h"
#include "upshot/internal/format/fields.h"
#include "upshot/internal/format/syntax.h"

namespace upshot::internal::v2 {

template <class E>
concept TypedError = std::is_same_v<decltype(E::spec), const ErrorSpec>;

template <class E>
concept Described = requires(const E& error) { error.describe(); };

template <class E>
inline constexpr bool kNamed = E::spec.reason != nullptr;

template <class T>
concept WideChar = std::is_same_v<T, wchar_t> || std::is_same_v<T, char8_t> || std::is_same_v<T, char16_t> ||
                   std::is_same_v<T, char32_t>;

// A C string, a string_view, a span or the like.
template <class T>
concept PlainView =
    std::ranges::enable_borrowed_range<T> || requires(T& text) { text.remove_prefix(1); } ||
    (std::is_pointer_v<T> &&
     (WideChar<std::remove_cv_t<std::remove_pointer_t<T>>> || std::is_convertible_v<T, const char*> ||
      std::is_convertible_v<T, const unsigned char*> || std::is_convertible_v<T, const signed char*>));

// Whether T is a reference or a view, or holds one as an element. With `kInStructs`, the fields of a struct
// count too. `Depth` limits the recursion, since a type may hold others of its own type.
template <class T, bool kInStructs = false, int Depth = 8>
constexpr bool is_view();

// Looks for a view among the template arguments of a pair, a tuple, a variant and the like.
template <bool kInStructs, int Depth, template <class...> class Holder, class... Ts>
constexpr bool holds_views(const Holder<Ts...>*) {
  return (internal::is_view<std::remove_cv_t<Ts>, kInStructs, Depth>() || ...);
}
template <bool, int>
constexpr bool holds_views(...) {
  return false;
}

// Converts to the type of any field but a view.
template <std::size_t, int Depth>
struct OwningField {
  template <class T>
  operator T() const&;
  template <class T>
    requires(internal::is_view<T, true, Depth>())
  operator T() const& = delete;
};

template <class T, int Depth, std::size_t... I>
constexpr bool has_view_field(std::index_sequence<I...> fields) {
  return internal::takes_in_braces<T>(fields) && !requires { T{OwningField<I, Depth>{}...}; };
}

template <class T, bool kInStructs, int Depth>
constexpr bool is_view() {
  if constexpr (!std::is_object_v<T> || Depth == 0) {
    return std::is_reference_v<T>;
  } else if constexpr (PlainView<T>) {
    return true;
  } else if constexpr (requires { requires !std::is_same_v<typename T::value_type, T>; }) {
    return internal::is_view<std::remove_cv_t<typename T::value_type>, kInStructs, Depth - 1>();
  } else if constexpr (requires {
                         requires kInStructs && sizeof(T) != 0;
                         requires std::is_aggregate_v<T>;
                       }) {
    return internal::has_view_field<T, Depth - 1>(std::make_index_sequence<kFieldCount<T>>{});
  } else {
    return internal::holds_views<kInStructs, Depth - 1>(static_cast<const T*>(nullptr));
  }
}

template <class T>
concept Comparable = requires(const T& value) { value == value; };

template <class T>
concept NumberField = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept SingleField = NumberField<T> || std::is_same_v<T, std::string>;

template <class T>
concept ListField =
    SingleField<typename T::value_type> && std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
concept CrossesAsText = SingleField<T> || ListField<T>;

// Takes the first name off a list such as "provided, required".
constexpr std::string_view next_name(const char*& at) noexcept {
  while (*at == ' ') ++at;
  const char* const begin = at;
  while (*at != 0 && *at != ',' && *at != ' ') ++at;
  const std::string_view name(begin, static_cast<std::size_t>(at - begin));
  while (*at == ' ') ++at;
  if (*at == ',') ++at;
  return name;
}

// Whether the list has exactly `count` names, all different.
constexpr bool names_fit(const char* at, std::size_t count) noexcept {
  if (at == nullptr) return count == 0;
  for (; *at != 0; --count) {
    const std::string_view name = next_name(at);
    if (name.empty() || count == 0) return false;
    for (const char* later = at; *later != 0;) {
      if (next_name(later) == name) return false;
    }
  }
  return count == 0;
}

// google.rpc.ErrorInfo's rule: [A-Z][A-Z0-9_]+[A-Z0-9], at most 63 characters.
constexpr bool is_reason(const char* text) noexcept {
  std::size_t size = 0;
  for (; text[size] != 0; ++size) {
    const char c = text[size];
    if ((c < 'A' || c > 'Z') && (size == 0 || ((c < '0' || c > '9') && c != '_'))) return false;
  }
  return size >= 3 && size <= 63 && text[size - 1] != '_';
}

template <class... Fields>
struct FieldFacts {
  static constexpr bool kViews = (internal::is_view<Fields, true>() || ...);
  static constexpr bool kComparable = (Comparable<Fields> && ...);
  static constexpr bool kCross = (CrossesAsText<Fields> && ...);
};

template <class... Fields>
FieldFacts<Fields...> facts_of(List<Fields...>);

// A reference member makes a struct unassignable, and so does a const one.
template <class E>
concept Assignable = std::is_copy_constructible_v<E> && std::is_copy_assignable_v<E>;

template <class E>
inline constexpr bool kHasPlainFields =
    std::is_aggregate_v<E> && Assignable<E> && (kFieldCount<E> <= kMaxFields) && !kHasArrayField<E>;

// The rules are in a class, because compilers name a class's argument on the first line of the diagnostic.
template <class E, bool = kHasPlainFields<E>>
struct CheckTypedError {
#ifndef __cpp_aggregate_paren_init
  static_assert(kNever<E>, "this compiler is too old for typed errors: use g++ 12 or clang 16, or later");
#endif
  static_assert(std::is_aggregate_v<E>,
                "a typed error must be an aggregate: no constructors or private fields");
  static_assert(Assignable<E>, "a typed error must be copyable: no move-only, const or reference fields");
  static constexpr bool kPlain = std::is_aggregate_v<E> && Assignable<E>;
  static_assert(!kPlain || kFieldCount<E> <= kMaxFields,
                "a typed error may have at most 16 fields, and none may be a C array");
  static_assert(!kPlain || kFieldCount<E> > kMaxFields,
                "a field of a typed error may not be a C array: use std::array or std::string");
  static constexpr bool kValid = false;
};

template <class E>
struct CheckTypedError<E, true> {
  using Facts = decltype(internal::facts_of(FieldTypes<E>{}));
  static constexpr ErrorSpec kSpec = E::spec;
  static constexpr FormatFault kFault = kSpec.format == nullptr
                                            ? FormatFault::kNone
                                            : internal::check_format(kSpec.format, kFieldCount<E>).fault;

  static_assert(failure_code(kSpec.code) == kSpec.code, "spec.code must be an error code, and not Ok");
  static_assert(kSpec.format != nullptr || Described<E>, "a typed error needs spec.format or describe()");
  static_assert(kFault != FormatFault::kTooFew,
                "spec.format has more conversions than the struct has fields");
  static_assert(kFault != FormatFault::kTooMany,
                "spec.format has fewer conversions than the struct has fields");
  static_assert(kFault != FormatFault::kBraces, "spec.format has printf syntax: write %v in place of {}");
  static_assert(kFault == FormatFault::kNone || kFault >= FormatFault::kTooFew,
                "spec.format has a malformed conversion");
  static_assert(!Facts::kViews,
                "a typed error must own its fields, and theirs: use std::string or std::vector, not a view");
  static_assert(Facts::kComparable, "each field of a typed error needs operator==");
  static_assert((kSpec.domain != nullptr) == kNamed<E>, "spec.domain and spec.reason go together");
  static_assert(!kNamed<E> || is_reason(kSpec.reason),
                "spec.reason must be UPPER_SNAKE_CASE, 3 to 63 characters");
  static_assert((!kNamed<E> && kSpec.fields == nullptr) || internal::names_fit(kSpec.fields, kFieldCount<E>),
                "spec.fields must give one distinct name for each field, separated by commas");
  static_assert(!kNamed<E> || Facts::kCross,
                "a named error's fields must be numbers, bools, enums, std::string or vectors of those");
  static constexpr bool kValid = Facts::kComparable;
};

}  // namespace upshot::internal::v2
