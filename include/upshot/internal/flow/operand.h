// One way to look at whatever a macro is given: a Status, a Result, or a type with an Adapter.
#pragma once

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/adapter.h"
#include "upshot/result.h"

namespace upshot::internal::v2 {

// An operand whose type has an Adapter.
template <class T>
concept Foreign = (std::is_class_v<T> || std::is_enum_v<T>) && Adapted<T>;

template <class T>
UPSHOT_INTERNAL_INLINE constexpr bool failed(const T& operand) noexcept(!Foreign<T>) {
  if constexpr (kIsResult<T> && std::is_trivially_copyable_v<T>) {
    // With [[unlikely]] alone, g++ does not branch: it computes both outcomes and then picks one.
    return UPSHOT_INTERNAL_RARELY(!operand.ok());
  } else if constexpr (OpenError<T> || kIsResult<T>) {
    return !UPSHOT_INTERNAL_IS_OK(operand);
  } else if constexpr (ClosedError<T> || std::is_same_v<T, Ok>) {
    return ClosedError<T>;
  } else if constexpr (Foreign<T>) {
    return !Adapter<T>::ok(operand);
  } else {
    static_assert(!kIsOptional<T> && !std::is_pointer_v<T>,
                  "an optional or a pointer has no error to pass up: write UPSHOT_ENSURE_VALUE");
    static_assert(kIsOptional<T> || std::is_pointer_v<T>,
                  "the operand must be a Status, a Result, or a class or enum with an upshot::Adapter");
    return false;
  }
}

// The error of an operand that failed: a Status that is not OK, a typed error or a set.
template <class T>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) error_in(T&& operand,
                                                         [[maybe_unused]] const Location& where) {
  using Type = std::remove_cvref_t<T>;
  if constexpr (kIsResult<Type>) {
    return internal::unchecked_error(std::forward<T>(operand));
  } else if constexpr (ErrorType<Type>) {
    return std::forward<T>(operand);
  } else if constexpr (!Foreign<Type>) {
    return as_error(Status(), where);
  } else if constexpr (ClosedErrorRef<decltype(Adapter<Type>::to_status(operand))>) {
    return Adapter<Type>::to_status(operand);
  } else {
    Status error = internal::as_error(Adapter<Type>::to_status(operand), where);
    return StatusAccess::adopt(known_error(
        claim_origin(StatusAccess::take_error(error), where.file(), where.line(), where.function())));
  }
}

template <class T>
using ErrorIn = std::remove_cvref_t<decltype(internal::error_in(std::declval<T>(), {}))>;

template <class T>
UPSHOT_INTERNAL_INLINE Status status_in(T&& operand, const Location& where) {
  return internal::failed(operand)
             ? internal::widen<Status>(internal::error_in(std::forward<T>(operand), where), where)
             : Status();
}

// The value of an operand that succeeded, or void.
template <class T>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) value_in([[maybe_unused]] T&& operand) {
  using Type = std::remove_cvref_t<T>;
  if constexpr (kIsResult<Type>) {
    return internal::unchecked_value(std::forward<T>(operand));
  } else if constexpr (requires { Adapter<Type>::value(std::forward<T>(operand)); }) {
    return Adapter<Type>::value(std::forward<T>(operand));
  } else if constexpr (requires { Adapter<Type>::value(std::declval<Type>()); }) {
    using Value = std::remove_cvref_t<decltype(Adapter<Type>::value(std::declval<Type>()))>;
    return Value(Adapter<Type>::value(Type(operand)));
  }
}

// The type in which the caller receives an operand's value: the value, void, or the reference in a
// Result<T&> or an absl::StatusOr<T&>.
template <class T>
struct KeptValue {
  using Type = std::remove_cvref_t<decltype(internal::value_in(std::declval<T>()))>;
};
template <class T, class E>
struct KeptValue<Result<T, E>> {
  using Type = std::remove_cv_t<T>;
};
template <Foreign T>
  requires std::is_lvalue_reference_v<typename T::value_type> &&
           std::is_same_v<typename T::value_type, decltype(Adapter<T>::value(std::declval<T>()))>
struct KeptValue<T> {
  using Type = typename T::value_type;
};
template <class T>
using Kept = typename KeptValue<std::remove_cvref_t<T>>::Type;

}  // namespace upshot::internal::v2

namespace upshot::internal {

// The class of upshot::to_status.
struct ToStatus {
  template <class T>
  UPSHOT_INTERNAL_INLINE Status
  operator()(T&& operand, std::source_location origin = std::source_location::current()) const {
    return internal::status_in(std::forward<T>(operand), origin);
  }
};

}  // namespace upshot::internal
