// What a Result compares with, and how.
#pragma once

#include <type_traits>

#include "upshot/internal/compare.h"
#include "upshot/internal/result/conversions.h"

namespace upshot::internal::v2 {

template <class A, class B>
constexpr bool equal_values(const A& a, const B& b) {
  return internal::compare<Relation::kEqual>(a, b);
}

template <class A, class B>
constexpr bool equal_errors(const A& a, const B& b) {
  if constexpr (OpenError<A> || OpenError<B>) {
    return Status(a) == Status(b);
  } else {
    return OneOf<A>(a) == b;
  }
}

template <class A, class B>
concept EqualityWith = requires(const A& a, const B& b) { a == b; };

template <class U, class T>
concept ComparesWith =
    ErrorType<U> || std::is_same_v<U, Ok> ||
    (kIsResult<U> && ((std::is_void_v<T> && std::is_void_v<ValueOf<U>>) || EqualityWith<T, ValueOf<U>>)) ||
    (!kIsResult<U> && EqualityWith<T, U>);

template <class T, class E, class U>
constexpr bool equal_result(const Result<T, E>& result, const U& other) {
  if constexpr (std::is_same_v<U, Ok>) {
    return result.ok();
  } else if constexpr (OpenError<U>) {
    UPSHOT_INTERNAL_HOST_ONLY();
    return result.status() == other;
  } else if constexpr (ClosedError<U>) {
    return !result.ok() && internal::equal_errors(internal::unchecked_error(result), other);
  } else if constexpr (!kIsResult<U>) {
    return result.ok() && internal::equal_values(internal::unchecked_value(result), other);
  } else {
    if (result.ok() != other.ok()) return false;
    if (!result.ok())
      return internal::equal_errors(internal::unchecked_error(result), internal::unchecked_error(other));
    if constexpr (std::is_void_v<T>) {
      return true;
    } else {
      return internal::equal_values(internal::unchecked_value(result), internal::unchecked_value(other));
    }
  }
}

}  // namespace upshot::internal::v2
