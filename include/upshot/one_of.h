// OneOf<A, B, C> is a closed set of typed errors: it holds one of them, inline.
//
//   using LoadError = upshot::OneOf<NoSuchFile, WrongByteCount>;
//   upshot::Result<Tensor, LoadError> load(const std::string& path);
//
// match() makes callers handle every case. A set converts to any superset, in whatever order that lists its
// cases, and to Status, but never to a smaller set. A set is plain data, so the error has no origin, traces
// or contexts until it becomes a Status.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "upshot/status.h"

#include "upshot/internal/result/case_set.h"

namespace upshot {

// Nested sets flatten and repeats drop out: OneOf<OneOf<A, B>, B, C> is the type OneOf<A, B, C>.
template <class... Errors>
using OneOf = typename internal::Flatten<Errors...>::Type;

namespace internal {

// The class behind OneOf. Its members are public API, but always spell the type as OneOf.
template <class... Errors>
class [[nodiscard]] UPSHOT_INTERNAL_WARN_UNUSED ErrorSet {
  static_assert(sizeof...(Errors) > 0 && (TypedError<Errors> && ...),
                "OneOf takes typed errors: structs with a `static constexpr upshot::ErrorSpec spec`");
  static_assert((sizeof(CheckTypedError<Errors>) + ...) > 0);

 public:
  // Makes a set from one of its cases, or from a smaller set.
  template <class E>
    requires(!std::is_same_v<std::remove_cvref_t<E>, ErrorSet> && Widens<std::remove_cvref_t<E>, ErrorSet>)
  constexpr ErrorSet(E&& error)
      : held_(
            internal::with_case(std::forward<E>(error), typename Variant<Errors...>::template Holding<>{})) {}

  // clang-format off
  template <ClosedErrorRef E, class NotInTheSet = Lacking<std::remove_cvref_t<E>, ErrorSet>> requires(!NotInTheSet::kEmpty)
  ErrorSet(E&&) = delete;  // A closed set never narrows: add the missing cases, or recover() from them.
  // clang-format on

  // Whether the set holds an E, which must be one of its cases.
  template <TypedError E>
  [[nodiscard]] constexpr bool is() const noexcept {
    static_assert(kHas<E, Cases<Errors...>>, "this type is not in the closed set");
    return held_.index == kIndexOf<E, Errors...>;
  }

  // A copy of the E that the set holds, or nothing.
  template <TypedError E>
  [[nodiscard]] constexpr std::optional<E> as() const {
    if (!is<E>()) return std::nullopt;
    if constexpr (kHas<E, Cases<Errors...>>) return internal::slot<kIndexOf<E, Errors...>>(held_.storage);
  }

  // The code of the case that the set holds.
  [[nodiscard]] constexpr Code code() const noexcept {
    constexpr Code kByIndex[] = {Errors::spec.code...};
    return kByIndex[held_.index];
  }

  // These give the same text as those of Status. A set keeps no text, so each call returns a new string.
  [[nodiscard]] std::string message() const noexcept { return Status(*this).message(); }
  [[nodiscard]] std::string to_string() const noexcept { return Status(*this).to_string(); }
  friend std::ostream& operator<<(std::ostream& out, const ErrorSet& set) { return out << Status(set); }
  template <class Sink>  // With `auto&` in its place, nvcc does not compile the class.
  friend void AbslStringify(Sink& sink, const ErrorSet& set) {
    sink.Append(set.to_string());
  }

  // Compares with a typed error or any set. The two are equal if they hold the same case with equal fields.
  template <ClosedError Other>
  constexpr bool operator==(const Other& other) const {
    return internal::with_case(other, [this]<class E>(const E& error) {
      constexpr std::size_t kIndex = kIndexOf<E, Errors...>;
      if constexpr (kIndex < sizeof...(Errors)) {
        return held_.index == kIndex && internal::equal_fields(internal::slot<kIndex>(held_.storage), error);
      } else {
        return false;
      }
    });
  }

  UPSHOT_INTERNAL_NO_CONVERSION_TO_ANY;

 private:
  friend Inside;
  Variant<Errors...> held_;
};

}  // namespace internal
}  // namespace upshot

template <class... Errors>
struct std::hash<upshot::internal::ErrorSet<Errors...>> {
  std::size_t operator()(const upshot::internal::ErrorSet<Errors...>& set) const {
    namespace internal = upshot::internal;
    const auto hash_case = [](const auto& error) { return internal::hash_fields(error); };
    return static_cast<std::size_t>(internal::mix(internal::mix(0, internal::Inside::of(set).index),
                                                  internal::with_case(set, hash_case)));
  }
};

#pragma pop_macro("Status")
