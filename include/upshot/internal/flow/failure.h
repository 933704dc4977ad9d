// What the macros return: an object that converts to the enclosing function's return type.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/operand.h"

namespace upshot::internal::v1 {

template <class R, class E>
concept HasWayBack = requires(E error) { Adapter<R>::from_status(std::move(error)); };

// A Failure converts only to these types. If it converted to any, it would become the value of an
// optional<int>.
template <class R, class E>
concept CanReturnAnError = ErrorType<R> || kIsResult<R> || HasWayBack<R, Status> || HasWayBack<R, E>;

// The type that an error must become in order to be returned as an R.
template <class R, class Error>
auto error_type_for() {
  if constexpr (kIsResult<R>) {
    return std::type_identity<ErrorOf<R>>{};
  } else {
    return std::type_identity<
        std::conditional_t<ErrorType<R>, R, std::conditional_t<HasWayBack<R, Status>, Status, Error>>>{};
  }
}

template <class NotInTheSet>
struct CannotPropagate {
  static_assert(
      !kHas<Status, NotInTheSet>,
      "an open Status cannot be returned as a closed set: match on it, or give the check a typed error");
  static_assert(
      kHas<Status, NotInTheSet>,
      "the function's closed set lacks these cases, and a set never narrows: add them, or recover()");
};

struct NoHint {
  constexpr void add_to(Status&) const noexcept {}
};

// A failed operand on its way out of the function. It holds a reference to the operand. It cannot be copied,
// which also keeps a std::any from taking it as a value.
template <class Operand, class Hint = NoHint>
class Failure : FailureTag {
  using Error = std::remove_cvref_t<decltype(internal::error_in(std::declval<Operand>(), {}))>;

 public:
  constexpr explicit Failure(Operand&& operand, Hint hint = {},
                             std::source_location where = std::source_location::current()) noexcept
      : operand_(operand), hint_(std::move(hint)), where_(where) {}
  Failure(const Failure&) =
      delete;  // A lambda or `auto` function that uses the macros must name its return type.
  Failure& operator=(const Failure&) = delete;

  // This gives a reference so that a function with a deduced return type needs the deleted copy, and fails
  // there.
  constexpr Failure&& to_return() noexcept { return std::move(*this); }

  template <CanReturnAnError<Error> R>
  UPSHOT_INTERNAL_INLINE constexpr operator R() && {
    using E = typename decltype(error_type_for<R, Error>())::type;
    if constexpr (!Widens<Error, E>) {
      return CannotPropagate<Lacking<Error, E>>{};
    } else if constexpr (kIsResult<R> || ErrorType<R>) {
      return to<R, E>();
    } else {
      return Adapter<R>::from_status(to<E, E>());
    }
  }

  // The error as a Status, with the hint and this place in its return trace.
  UPSHOT_INTERNAL_INLINE Status traced() {
    if constexpr (OpenError<Error> && std::is_same_v<Hint, NoHint>) {
      Status&& error = internal::error_in(std::move(operand_), where_);
      return StatusAccess::adopt(StatusAccess::hop(error, where_));
    } else {
      Status error = internal::widen<Status>(internal::error_in(std::move(operand_), where_), where_);
      hint_.add_to(error);
      return StatusAccess::adopt(add_hop(StatusAccess::take(error), where_));
    }
  }

 private:
  template <class R, class E>
  UPSHOT_INTERNAL_INLINE constexpr R to() {
    if constexpr (OpenError<E>) {
      return internal::fail<R>(traced(), where_);
    } else if constexpr (std::is_same_v<R, Operand> && std::is_trivially_copyable_v<R>) {
      return operand_;
    } else {
      return internal::fail<R>(internal::error_in(std::move(operand_), where_), where_);
    }
  }

  Operand& operand_;
  Hint hint_;
  std::source_location where_;
};

template <class Operand, class Hint>
Failure(Operand&&, Hint) -> Failure<Operand, Hint>;

// A statement expression can yield only an object, so a value that is a reference or void is wrapped in this.
template <class T>
struct Carried {
  Boxed<T> box;
};

template <class Operand>
UPSHOT_INTERNAL_INLINE constexpr Carried<Kept<Operand>> carry(Operand& operand) {
  if constexpr (std::is_void_v<Kept<Operand>>) {
    return {};
  } else {
    return {Boxed<Kept<Operand>>(internal::value_in(std::move(operand)))};
  }
}

template <class T>
  requires(!std::is_reference_v<T>)
UPSHOT_INTERNAL_INLINE constexpr T arrive(Carried<T>&& carried) {
  return internal::unbox<T>(std::move(carried.box));
}

// The parameter is no reference, since g++ would then warn that the result points into it.
template <class T>
UPSHOT_INTERNAL_INLINE constexpr T& arrive(Carried<T&> carried) {
  return *carried.box.pointer;
}

// Prints the report, with this place in the return trace, and aborts.
[[noreturn]] UPSHOT_INTERNAL_API void check_failed(const char* why, const Status& error,
                                                   std::source_location where) noexcept;

template <class T>
UPSHOT_INTERNAL_INLINE void check_ok(const char* why, T&& operand,
                                     std::source_location where = std::source_location::current()) {
  if (internal::failed(operand)) [[unlikely]] {
    internal::check_failed(why, internal::status_in(std::forward<T>(operand), where), where);
  }
}

}  // namespace upshot::internal::v1

// The operand is held by value: a reference could point into a temporary that has gone. It has no
// parentheses, in which one argument too many would be a comma expression that drops the error.
#define UPSHOT_INTERNAL_PROPAGATE(return_keyword, name, ...)                                   \
  auto name = __VA_ARGS__;                                                                     \
  if (::upshot::internal::failed(name)) [[unlikely]] {                                         \
    return_keyword ::upshot::internal::Failure<decltype(name)>(::std::move(name)).to_return(); \
  }

#define UPSHOT_INTERNAL_TRY(name, ...)                   \
  ::upshot::internal::arrive(__extension__({             \
    UPSHOT_INTERNAL_PROPAGATE(return, name, __VA_ARGS__) \
    ::upshot::internal::carry(name);                     \
  }))

#define UPSHOT_INTERNAL_RETURN_IF_ERROR(return_keyword, name, ...)                                  \
  do {                                                                                              \
    UPSHOT_INTERNAL_PROPAGATE(return_keyword, name, ::upshot::internal::without_value(__VA_ARGS__)) \
  } while (false)

// Takes off parentheses that enclose the whole of `lhs`, which are there to protect a comma.
#define UPSHOT_INTERNAL_NOTHING(...)
#define UPSHOT_INTERNAL_ALL(...) __VA_ARGS__
#define UPSHOT_INTERNAL_FIRST(first, ...) first
#define UPSHOT_INTERNAL_TARGET_IF(lhs, ...) UPSHOT_INTERNAL_FIRST(__VA_OPT__(lhs, ) UPSHOT_INTERNAL_ALL lhs, )
#define UPSHOT_INTERNAL_TARGET(lhs) UPSHOT_INTERNAL_TARGET_IF(lhs, UPSHOT_INTERNAL_NOTHING lhs)

#define UPSHOT_INTERNAL_ASSIGN_OR_RETURN(return_keyword, name, lhs, ...) \
  UPSHOT_INTERNAL_PROPAGATE(return_keyword, name, __VA_ARGS__)           \
  UPSHOT_INTERNAL_TARGET(lhs) = ::upshot::internal::value_in(::std::move(name))

#pragma pop_macro("Status")
