// What the library needs to know about a typed error in order to keep one inside a Status.
#pragma once

#include <cstddef>
#include <new>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "upshot/internal/argument.h"
#include "upshot/internal/node.h"
#include "upshot/internal/spec_check.h"

namespace upshot::internal {

// Receives a format and its arguments, which last only as long as the call.
struct Receiver {
  void* self;
  void (*receive)(void* self, const char* format, Arguments arguments);
};

struct DetailType {
  const char* signature;  // Holds the type's name, which identifies it across shared libraries.
  ErrorSpec spec;
  std::size_t size;
  std::size_t alignment;
  void (*construct)(void* to, const void* from, bool move);
  void (*destroy)(void* object);
  bool (*equal)(const void* a, const void* b);
  std::size_t (*hash)(const void* object);
  void (*message)(const void* object, Receiver receiver);
  // For a named type. `parse` fills a std::optional of it and returns the object there, or null.
  void (*fields)(const void* object, Receiver receiver);
  const void* (*parse)(const std::string_view* values, void* optional);
};

enum class Search {
  kErrorOnly,  // The error itself.
  kAny,        // Also its details and those of joined errors: whichever is met first.
  kBest,       // The same, but the error itself before a detail.
};

UPSHOT_INTERNAL_API Rep new_typed(const DetailType& type, const void* object, bool move,
                                  std::source_location origin) noexcept;
UPSHOT_INTERNAL_API Rep new_detail(Rep inner, const DetailType& type, const void* object, bool move) noexcept;
// Points into the error, or into `optional` if the detail had to be read from text.
UPSHOT_INTERNAL_API const void* find_detail(Rep error, const DetailType& type, Search search,
                                            void* optional) noexcept;
// Reads all of `text` into a number of that kind and size, or fails.
UPSHOT_INTERNAL_API bool parse_number(std::string_view text, Kind kind, std::size_t size,
                                      void* number) noexcept;

template <class E>
constexpr bool equal_fields(const E& a, const E& b) {
  if constexpr (CheckTypedError<E>::kValid) {
    return with_fields(a, [&](const auto&... left) {
      return with_fields(b, [&](const auto&... right) { return (static_cast<bool>(left == right) && ...); });
    });
  } else {
    return false;
  }
}

constexpr std::size_t mix_hash(std::size_t seed, std::size_t value) noexcept {
  const std::uint64_t product = (std::uint64_t{seed} + value + 1) * 0x9e3779b97f4a7c15U;
  return product ^ (product >> 29);
}

// A field that has no hash adds nothing, which keeps equal errors hashing alike.
template <class T>
std::size_t hash_field(const T& field) {
  std::size_t seed = 0;
  if constexpr (std::is_default_constructible_v<std::hash<T>>) {
    seed = std::hash<T>{}(field);
  } else if constexpr (requires { field.data() + field.size(); }) {
    for (const auto& element : field) seed = mix_hash(seed, hash_field(element));
  }
  return seed;
}

template <class E>
std::size_t hash_fields(const E& error) {
  std::size_t seed = 0;
  if constexpr (CheckTypedError<E>::kValid) {
    with_fields(error, [&](const auto&... fields) { ((seed = mix_hash(seed, hash_field(fields))), ...); });
  }
  return seed;
}

// An enum or a char crosses as its number, whatever it prints as.
template <class T>
Argument field_to_argument(const T& field) noexcept {
  if constexpr (std::is_enum_v<T>) {
    return field_to_argument(static_cast<std::underlying_type_t<T>>(field));
  } else if constexpr (std::is_same_v<T, char>) {
    return to_argument(static_cast<int>(field));
  } else {
    return to_argument(field);
  }
}

template <class T>
T parse_field(std::string_view text, bool& parsed) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(parse_field<std::underlying_type_t<T>>(text, parsed));
  } else if constexpr (std::is_arithmetic_v<T>) {
    T number{};
    parsed &= parse_number(text, number_to_argument(number).kind, sizeof number, &number);
    return number;
  } else {
    return T(text);
  }
}

template <class E>
struct DetailFunctions {
  static const E& object(const void* pointer) { return *static_cast<const E*>(pointer); }

  static void construct(void* to, const void* from, bool move) {
    if (move) {
      ::new (to) E(std::move(const_cast<E&>(object(from))));
    } else {
      ::new (to) E(object(from));
    }
  }
  static void destroy(void* pointer) { static_cast<E*>(pointer)->~E(); }
  static bool equal(const void* a, const void* b) { return equal_fields(object(a), object(b)); }
  static std::size_t hash(const void* pointer) { return hash_fields(object(pointer)); }

  static void message(const void* pointer, Receiver to) {
    with_message(object(pointer),
                 [&](const char* format, Arguments args) { to.receive(to.self, format, args); });
  }

  static void fields(const void* pointer, Receiver to) {
    with_fields(object(pointer),
                [&](const auto&... each) { to.receive(to.self, "", {field_to_argument(each)...}); });
  }

  static const void* parse([[maybe_unused]] const std::string_view* values, void* optional) {
    bool parsed = true;
    E error = [&]<class... Fields>(List<Fields...>) {
      return E{parse_field<Fields>(*values++, parsed)...};
    }(FieldTypes<E>{});
    return parsed ? &static_cast<std::optional<E>*>(optional)->emplace(std::move(error)) : nullptr;
  }
};

template <class E>
constexpr DetailType describe_type() {
  using F = DetailFunctions<E>;
  DetailType type{};
  type.signature = UPSHOT_INTERNAL_SIGNATURE;
  type.spec = E::spec;
  type.size = sizeof(E);
  type.alignment = alignof(E);
  if constexpr (CheckTypedError<E>::kValid) {
    type.construct = F::construct;
    type.destroy = F::destroy;
    type.equal = F::equal;
    type.hash = F::hash;
    type.message = F::message;
    if constexpr (kNamed<E>) {
      type.fields = F::fields;
      type.parse = F::parse;
    }
  }
  return type;
}

template <class E>
inline constexpr DetailType kDetailType = describe_type<E>();

// Whether a forwarded `T&&` may be moved from.
template <class T>
inline constexpr bool kMovable =
    !std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

template <class E>
const E* find_detail(Rep error, Search search, std::optional<E>& parsed) noexcept {
  return static_cast<const E*>(find_detail(error, kDetailType<E>, search, &parsed));
}

}  // namespace upshot::internal
