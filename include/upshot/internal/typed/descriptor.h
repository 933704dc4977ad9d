// The descriptor of a typed error: a constant DetailType, which tells the code in lib/ all that it needs to
// keep an object of that type inside a Status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "upshot/internal/callback.h"
#include "upshot/internal/makers.h"
#include "upshot/internal/typed/field_values.h"

namespace upshot::internal::v2 {

// The part of a descriptor that an error needs in order to own an object.
struct ObjectType {
  std::size_t size;
  std::size_t alignment;
  void (*construct)(void* to, const void* from, bool move);
  void (*destroy)(void* object);
};

// Takes a format and its arguments, which last only as long as the call.
using FormatReceiver = Callback<const char*, Arguments>;

struct DetailType : ObjectType {
  // lib/record/type_identity.cc uses these five to tell whether two descriptors are of one type.
  const char* signature;  // The __PRETTY_FUNCTION__ of describe_type<E>, which contains the type's name.
  ErrorSpec spec;
  const void* module;
  const std::type_info* info;  // Covers the type and its fields' types together. Null without RTTI.
  std::uint64_t layout;

  bool (*equal)(const void* a, const void* b);
  std::uint64_t (*hash)(const void* object);
  void (*message)(const void* object, FormatReceiver receive);
  // Only a named type has these two. `parse` reads the fields' texts into a std::optional of the type, and
  // returns the object there, or null if a text does not parse.
  void (*fields)(const void* object, Callback<Arguments> receive);
  const void* (*parse)(const std::string_view* values, void* optional);
};

// The address of this variable tells one program or shared library from all others.
UPSHOT_INTERNAL_HIDDEN inline char module_anchor;

// These functions and the descriptor are hidden. Otherwise a plugin could get those of another plugin's type
// of the same name.
template <class E>
struct UPSHOT_INTERNAL_HIDDEN DetailFunctions {
  static const E& object(const void* pointer) { return *static_cast<const E*>(pointer); }

  static void construct(void* to, const void* from, bool move) {
    if (move) {
      ::new (to) E(std::move(const_cast<E&>(object(from))));
    } else {
      ::new (to) E(object(from));
    }
  }
  static void destroy(void* pointer) { static_cast<E*>(pointer)->~E(); }
  static bool equal(const void* a, const void* b) { return internal::equal_fields(object(a), object(b)); }
  static std::uint64_t hash(const void* pointer) { return internal::hash_fields(object(pointer)); }

  static void message(const void* pointer, FormatReceiver receive) {
    internal::with_message(object(pointer), receive);
  }

  static void fields(const void* pointer, Callback<Arguments> receive) {
    internal::with_fields(object(pointer),
                          [&](const auto&... each) { receive({internal::field_to_argument(each)...}); });
  }

  static const void* parse([[maybe_unused]] const std::string_view* values, void* optional) {
    bool parsed = true;
    E error = [&]<class... Fields>(List<Fields...>) {
      return E{internal::parse_field<Fields>(*values++, parsed)...};
    }(FieldTypes<E>{});
    if (!parsed) return nullptr;
    return __builtin_addressof(static_cast<std::optional<E>*>(optional)->emplace(std::move(error)));
  }
};

template <class E>
constexpr DetailType describe_type() {
  using F = DetailFunctions<E>;
  DetailType type{};
  type.size = sizeof(E);
  type.alignment = alignof(E);
  type.signature = UPSHOT_INTERNAL_SIGNATURE;
  type.spec = E::spec;
  type.module = &module_anchor;
  if constexpr (CheckTypedError<E>::kValid) {
#ifdef __cpp_rtti
    type.info = &typeid(List<E, FieldTypes<E>>);
#endif
    type.layout = internal::layout_of_error<E>();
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

// This is a class, because g++ 12 ignores the visibility of a variable template.
template <class E>
struct UPSHOT_INTERNAL_HIDDEN Descriptor {
  static constexpr DetailType kType = internal::describe_type<E>();
};

// The name of the type, as the compiler spells it.
UPSHOT_INTERNAL_API std::string_view name_of(const DetailType& type) noexcept;

// Whether a forwarded `T&&` may be moved from.
template <class T>
inline constexpr bool kMovable =
    !std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

// `object` changes only if `move` is true. If it pointed to const, g++ would warn that an empty struct is
// uninitialised.
UPSHOT_INTERNAL_API Rep new_typed(const DetailType& type, void* object, bool move, const char* file, int line,
                                  const char* function) noexcept;
UPSHOT_INTERNAL_API Rep add_detail(Rep inner, const DetailType& type, const void* object, bool move) noexcept;

// Where to look for a detail. No search enters a cause.
enum class Search {
  kItself,    // Only the typed error itself.
  kOwn,       // The typed error itself, or else the detail that was attached last.
  kAnywhere,  // As kOwn, or else the detail of the first member of a join that has one.
  kWhole,     // As kOwn, or else a detail that every member of a join has, with equal fields.
};

// Returns a pointer into the error, or into `optional` if the detail had to be read from text. Returns null
// if there is no such detail.
UPSHOT_INTERNAL_API const void* find_detail(Rep error, const DetailType& type, Search search,
                                            void* optional) noexcept;

// One of several types to look for at once. find_case() sets `found` in the one that Search::kAnywhere comes
// to first.
struct Sought {
  const DetailType* type;
  void* optional;
  const void* found;
};
UPSHOT_INTERNAL_API void find_case(Rep error, Sought* cases, std::size_t count) noexcept;

template <class E>
const E* find_detail(Rep error, Search search, std::optional<E>& parsed) noexcept {
  return static_cast<const E*>(
      internal::find_detail(error, Descriptor<E>::kType, search, __builtin_addressof(parsed)));
}

template <class E>
std::optional<E> copy_of_detail(Rep error, Search search) {
  std::optional<E> parsed;
  const E* const found = internal::find_detail(error, search, parsed);
  if (found == nullptr) return std::nullopt;
  if (!parsed || found != __builtin_addressof(*parsed)) parsed.emplace(*found);
  return parsed;
}

}  // namespace upshot::internal::v2
