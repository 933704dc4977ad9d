// The machinery of UPSHOT_ENSURE_VALUE.
#pragma once

#include <source_location>
#include <utility>

#include "upshot/internal/flow/check.h"
#include "upshot/internal/flow/propagate.h"

namespace upshot::internal::v2 {

template <class X>
concept OptionalLike = requires(X maybe) { maybe.has_value(), *maybe; };
template <class X>
concept PointerLike = requires(const X& pointer) { static_cast<bool>(pointer), pointer == nullptr; };

// Holds the macro's operand. Through the Adapter below, carry() gets at its value.
template <class X>
struct Maybe {
  static constexpr bool kHasError = ResultLike<X> || StatusLike<X>;
  static_assert(!kHasError, "UPSHOT_ENSURE_VALUE would lose this operand's own error: write UPSHOT_TRY");
  static_assert(kHasError || OptionalLike<X> || PointerLike<X>,
                "UPSHOT_ENSURE_VALUE takes an optional or a pointer: for a condition, write UPSHOT_ENSURE");

  UPSHOT_INTERNAL_INLINE constexpr bool is_empty() const {
    if constexpr (OptionalLike<X>) {
      return !held.has_value();
    } else if constexpr (PointerLike<X>) {
      return held == nullptr;
    } else {
      return false;
    }
  }

  X held;
};
template <class X>
Maybe(X) -> Maybe<X>;

// An outcome, as in comparison.h, that adds a hop and no hint. The user's error already says what is missing.
struct NoValue {
  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error, const Location& where, const char* /*text*/) const noexcept {
    if (error == 0) error = error_for_ok_status(where.file(), where.line(), where.function());
    return add_hop(error, place);
  }

  std::source_location place;
};

}  // namespace upshot::internal::v2

template <class X>
struct upshot::Adapter<upshot::internal::Maybe<X>> {
  UPSHOT_INTERNAL_INLINE static constexpr decltype(auto) value(internal::Maybe<X>&& maybe) {
    if constexpr (internal::OptionalLike<X>) {
      return *std::move(maybe.held);
    } else {
      return std::move(maybe.held);
    }
  }
};

// clang-format off
// The arguments of fail_with(), with or without an error of the user's.
#define UPSHOT_INTERNAL_NO_VALUE(...)                                                                 \
  UPSHOT_INTERNAL_FIRST(__VA_OPT__(::upshot::internal::NoValue{::std::source_location::current()}, )  \
                        ::upshot::internal::FalseCondition(), ) __VA_OPT__(, ) __VA_ARGS__

// The comments inside this macro appear in the diagnostic when it is misused: see UPSHOT_INTERNAL_RETURN.
#define UPSHOT_INTERNAL_ENSURE_VALUE(name, maybe, text, ...)                                                      \
  ::upshot::internal::arrive(__extension__({                                                                      \
    UPSHOT_INTERNAL_STEP_BEFORE_MANY(UPSHOT_INTERNAL_RETURN, name, text)                                          \
    static_assert(UPSHOT_INTERNAL_WHOLE(text));                                                                   \
    ::upshot::internal::Maybe UPSHOT_INTERNAL_TRIED = {(maybe)}; /* If the value is move-only, write std::move around the operand. */ \
    if (UPSHOT_INTERNAL_TRIED.is_empty()) [[unlikely]] {                                                          \
      UPSHOT_INTERNAL_RETURN_FROM_EXPRESSION(UPSHOT_INTERNAL_STEP_FAILURE(name)( /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. */ \
          ::upshot::internal::CheckSite(::std::source_location::current(), text).fail_with(UPSHOT_INTERNAL_NO_VALUE(__VA_ARGS__)))); \
    }                                                                                                             \
    ::upshot::internal::carry(UPSHOT_INTERNAL_TRIED);                                                             \
  }))
// clang-format on
