// Conversions between Result and std::expected, which needs C++23.
//
//   std::expected<Tensor, upshot::Status> load(const std::string& path) {
//     auto bytes = UPSHOT_TRY(read_file(path));
//     return Tensor(bytes);
//   }
//
// A std::expected<T, E> is an operand of the macros, and they can return one. E must be Status, a typed
// error, a OneOf or a type with an Adapter, such as std::error_code.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <version>

#ifndef __cpp_lib_expected
#error "upshot/interop/expected.h needs std::expected: compile with -std=c++23"
#endif

#include <expected>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/adapter.h"
#include "upshot/internal/flow/failure.h"
#include "upshot/interop/internal/unexpected.h"
#include "upshot/result.h"

namespace upshot {

template <class T, class E>
[[nodiscard]] constexpr std::expected<T, E> to_expected(Result<T, E> result) {
  static_assert(!std::is_reference_v<T>, "std::expected cannot hold a reference: transform it to a pointer");
  if (!result.ok()) return std::expected<T, E>(std::unexpect, std::move(result).error());
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return std::expected<T, E>(std::in_place, internal::unchecked_value(std::move(result)));
  }
}

[[nodiscard]] inline std::expected<void, Status> to_expected(Status status) noexcept {
  return to_expected(Result<void>(std::move(status)));
}

// Returns a Result<T, E>, or a Result<T> if E is a type with an Adapter. A std::unexpected that holds a
// success becomes an Internal error.
template <class T, internal::UsableError E>
constexpr auto from_expected(std::expected<T, E> expected,
                             std::source_location origin = std::source_location::current()) {
  using Out = Result<T, std::conditional_t<internal::ErrorType<E>, E, Status>>;
  if (!expected.has_value()) return Out(internal::unexpected_error(expected.error(), origin), origin);
  if constexpr (std::is_void_v<T>) {
    return Out();
  } else {
    return Out(std::in_place, *std::move(expected));
  }
}

template <class T, internal::UsableError E>
struct Adapter<std::expected<T, E>> {
  using Expected = std::expected<T, E>;

  static constexpr bool ok(const Expected& expected) noexcept { return expected.has_value(); }
  static constexpr auto to_status(const Expected& expected) {
    return internal::unexpected_error(expected.error(), {});
  }
  static constexpr decltype(auto) value(Expected&& expected) noexcept { return *std::move(expected); }
  static constexpr decltype(auto) value(const Expected& expected) noexcept { return *expected; }

  template <class G>
    requires internal::ErrorType<E> && internal::Widens<G, E>
  static constexpr Expected from_status(G error) {
    return Expected(std::unexpect, internal::widen<E>(std::move(error), {}));
  }
  template <class G>
    requires internal::HasWayBack<E, G>
  static constexpr Expected from_status(const G& error) {
    return Expected(std::unexpect, Adapter<E>::from_status(G(error)));
  }
};

}  // namespace upshot

#pragma pop_macro("Status")
