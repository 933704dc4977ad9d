// Throws an error as a user's own class. exception.h includes this once it has defined Exception.
#pragma once

#include <string>
#include <type_traits>

namespace upshot::internal::v2 {

// The base through which catching() finds the error in such an exception. It holds an Exception and is not
// one, since the user's class has its own std::exception, and a second would be ambiguous.
struct UPSHOT_INTERNAL_API Carrier {
  Exception upshot_exception;
};

// Takes over the error, and gives it a stack trace that starts at the caller.
UPSHOT_INTERNAL_API Carrier carry_error(Rep error) noexcept;

UPSHOT_INTERNAL_BEGIN_ANY_COPY
template <class E>
struct ThrownAs final : E, Carrier {
  // A virtual base of E is default-constructed here, so the assignment gives it its contents.
  ThrownAs(const E& made, const Carrier& carrier) : E(made), Carrier(carrier) {
    if constexpr (std::is_copy_assignable_v<E>) static_cast<E&>(*this) = made;
  }
};
UPSHOT_INTERNAL_END_ANY_COPY

// The copies of a Carrier share one text, so an E may keep the pointer that it is given.
template <class E>
[[noreturn]] UPSHOT_INTERNAL_NOINLINE void throw_as(const Carrier& carrier) {
  const Exception& own = carrier.upshot_exception;
  if constexpr (std::is_constructible_v<E, const Status&>) {
    throw ThrownAs<E>(E(own.status()), carrier);
  } else if constexpr (std::is_constructible_v<E, const char*>) {
    throw ThrownAs<E>(E(own.what()), carrier);
  } else {
    throw ThrownAs<E>(E(std::string(own.what())), carrier);
  }
}

// Each public function names this itself, which keeps the diagnostic short.
template <class E>
struct CheckException {
  static_assert(!ErrorType<E>,
                "name an exception class here, and after catching it get the typed error with as<E>()");
  static_assert(std::is_class_v<E> && !std::is_final_v<E> && std::is_copy_constructible_v<E>,
                "Upshot throws a class that derives from yours, so yours must be copyable and not final");
  static_assert(std::is_constructible_v<E, const Status&> || std::is_constructible_v<E, const char*> ||
                    std::is_constructible_v<E, std::string>,
                "give this exception a public constructor that takes an upshot::Status, or a std::string");
  static constexpr bool kValid = true;
};
template <>
struct CheckException<void> {
  static constexpr bool kValid = true;
};

template <class X>
UPSHOT_INTERNAL_INLINE Rep error_with_hop(const X& failed, std::source_location where) {
  Status error = internal::widen<Status>(internal::error_in(failed, where), where);
  return add_hop(StatusAccess::take_error(error), where);
}

template <class E>
[[noreturn]] UPSHOT_INTERNAL_ALWAYS_INLINE void throw_rep_as(Rep error) {
  if constexpr (std::is_void_v<E>) {
    internal::throw_rep(error);
  } else {
    internal::throw_as<std::remove_cv_t<E>>(internal::carry_error(error));
  }
}

}  // namespace upshot::internal::v2
