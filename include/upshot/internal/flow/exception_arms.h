// The arms of catching() and from_exception(). Outside interop/, this is the only header that has a `try`.
#pragma once

#include <exception>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/arms.h"
#include "upshot/internal/flow/throwing.h"

namespace upshot::internal::v2 {

template <class Arm>
bool offer_to(const void* arm, const std::exception_ptr& exception, Status& error) {
  using Taken = PatternOf<Arm>;
  static_assert(
      !kIsCallPattern<Taken> && std::is_invocable_v<Arm&, const Taken&>,
      "an arm takes one exception by const reference, and names its type: [](const Timeout& e) { ... }");
  Arm& f = *reinterpret_cast<Arm*>(const_cast<void*>(arm));
  static_assert(std::is_convertible_v<decltype(f(std::declval<const Taken&>())), Status>,
                "an arm must return a Status or a typed error");
#ifdef __cpp_rtti
  if constexpr (std::is_class_v<Taken>) {
    if (const void* taken = nullptr; find_in_exception(typeid(Taken), exception, taken)) {
      if (taken != nullptr) error = f(*static_cast<const Taken*>(taken));
      return taken != nullptr;
    }
  }
#endif
  try {
    std::rethrow_exception(exception);
  } catch (const Taken& taken) {
    error = f(taken);
    return true;
  } catch (...) {
    return false;
  }
}

// The result refers to `arm`, and must not outlive it.
template <class Arm>
ExceptionArm erase_arm(Arm& arm) noexcept {
  if constexpr (std::is_function_v<Arm>) {
    return {reinterpret_cast<const void*>(&arm), offer_to<Arm>};
  } else {
    return {__builtin_addressof(arm), offer_to<Arm>};
  }
}

// Whether each arm takes an exception that the arms before it do not.
template <class First, class... Rest>
constexpr bool all_can_catch() {
  if constexpr (sizeof...(Rest) > 0) {
    return !(std::is_convertible_v<const Rest*, const First*> || ...) && internal::all_can_catch<Rest...>();
  }
  return true;
}

template <class F>
Caught<F> catch_with(F&& f, ExceptionArms arms, std::source_location origin) {
  try {
    return internal::call_for_outcome(std::forward<F>(f), origin);
  } catch (...) {
    return internal::current_error(arms, origin);
  }
}

}  // namespace upshot::internal::v2

namespace upshot::internal {

// No default argument can follow a pack, so the first arm converts to this, which notes where the call is.
template <class... Later>
struct FirstArmBefore {
  template <class Arm>
    requires(!std::is_same_v<std::remove_cvref_t<Arm>, std::source_location> &&
             !std::is_same_v<std::remove_cvref_t<Arm>, FirstArmBefore>)
  FirstArmBefore(Arm&& given, std::source_location call = std::source_location::current()) noexcept
      : arm(internal::erase_arm(given)), origin(call) {
    static_assert(internal::all_can_catch<PatternOf<Arm>, PatternOf<Later>...>(),
                  "an arm can never run: put the arm for a derived exception before the arm for its base");
  }

  ExceptionArm arm;
  std::source_location origin;
};

template <class... Later>
using FirstArm = std::type_identity_t<FirstArmBefore<Later...>>;

}  // namespace upshot::internal
