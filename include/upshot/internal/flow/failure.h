// The macros return a failure: an object that converts to the enclosing function's return type.
#pragma once

#include <concepts>
#include <iosfwd>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/operand.h"

namespace upshot::internal::v2 {

template <class R, class E>
concept HasWayBack = requires(E error) { Adapter<R>::from_status(std::move(error)); };

// A failure converts only to these types. If it converted to every type, it would become the value of an
// optional<int>.
template <class R, class E>
concept CanReturnAnError = ErrorType<R> || kIsResult<R> || HasWayBack<R, Status> || HasWayBack<R, E>;

template <class R>
concept Arithmetic = std::is_arithmetic_v<R>;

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

template <class R, class Error>
using ErrorTypeFor = typename decltype(internal::error_type_for<R, Error>())::type;

template <class NotInTheSet>
struct CannotPropagate {
  static_assert(
      !kHas<Status, NotInTheSet>,
      "an open Status cannot be returned as a closed set, which has no room for a context from << or "
      "_WITH either: drop the context, match on the Status, or give the check a typed error");
  static_assert(
      kHas<Status, NotInTheSet>,
      "the function's closed set lacks these cases, and a set never narrows: add them, or recover()");
};

// A stand-in argument for std::setw and its siblings, whose return types have no standard names. If Piece is
// one of those types, the function that returns it has been declared, and argument-dependent lookup finds
// that function through Piece.
template <class Piece>
struct Setting {
  template <class T>
  operator T() const;
};

// A piece is a value that follows << after a macro. Each piece is printed by itself, so a manipulator would
// do nothing to the next one, and is refused.
template <class Piece>
concept Manipulator = std::is_function_v<std::remove_pointer_t<Piece>> ||
                      (std::is_class_v<Piece> && requires(Setting<Piece> x) {
                        requires requires {
                          { setw(x) } -> std::same_as<Piece>;
                        } || requires {
                          { setprecision(x) } -> std::same_as<Piece>;
                        } || requires {
                          { setbase(x) } -> std::same_as<Piece>;
                        } || requires {
                          { setfill<char>(x) } -> std::same_as<Piece>;
                        } || requires {
                          { setiosflags(x) } -> std::same_as<Piece>;
                        } || requires {
                          { resetiosflags(x) } -> std::same_as<Piece>;
                        };
                      });

template <class Piece>
struct CheckPiece {
  static_assert(!Manipulator<Piece>,
                "a manipulator has no effect on the pieces of a context: write << upshot::format(\"%x\", n)");
  static constexpr bool kValid = true;
};

// Lets a function template such as std::endl be a piece. A plain function never becomes a LineEnd, since it
// matches the overload for any Piece better.
struct LineEnd {
  LineEnd(std::ostream& (*given)(std::ostream&)) noexcept : write(given) {}

  // This does without to_argument(), which every file would otherwise instantiate.
  static void print(Text& out, const void* end) {
    append_streamed(
        out, end, [](std::ostream& stream, const void* p) { static_cast<const LineEnd*>(p)->write(stream); });
  }

  std::ostream& (*write)(std::ostream&);
};

// An open error on its way out of the function, with the macro's hop already added. Failure is not a
// template, so that all macros share its code. It cannot be copied, which also keeps a std::any from taking
// it as a value.
class Failure : FailureTag {
 public:
  constexpr Failure() noexcept = default;
  UPSHOT_INTERNAL_INLINE explicit Failure(Rep error) noexcept
      : error_(StatusAccess::adopt(error)), before_pieces_(error) {}
  // clang-format off
  Failure(const Failure&) = delete;  // A lambda that uses this macro must state its return type: write -> upshot::Status.
  template <Arithmetic R>
  operator R() && = delete;  // Return a Status or a Result from this function, or test ok() in place of the macro.
  // clang-format on
  Failure& operator=(const Failure&) = delete;
  UPSHOT_INTERNAL_INLINE constexpr ~Failure() = default;

  // Returns a reference, so that a function with a deduced return type has to call the deleted copy
  // constructor, whose comment says what to write.
  UPSHOT_INTERNAL_INLINE Failure&& to_return() noexcept { return static_cast<Failure&&>(*this); }

  template <class Piece>
  UPSHOT_INTERNAL_INLINE Failure&& operator<<(const Piece& piece) && noexcept {
    static_assert(CheckPiece<Piece>::kValid);
    return add(internal::to_argument(piece));
  }
  Failure&& operator<<(LineEnd end) && noexcept {
    const Custom custom{&end, LineEnd::print};
    return add(pointer_argument(Kind::kCustom, &custom));
  }

  template <CanReturnAnError<Status> R>
  UPSHOT_INTERNAL_INLINE operator R() && noexcept(kIsResult<R> || OpenError<R>) {
    return to<R>();
  }

  template <class R>
  UPSHOT_INTERNAL_AUDITED UPSHOT_INTERNAL_INLINE R to() {
    if constexpr (!OpenError<ErrorTypeFor<R, Status>>) {
      return CannotPropagate<Lacking<Status, ErrorTypeFor<R, Status>>>{};
    } else if constexpr (kIsResult<R>) {
      return Inside::make<R>(Adopted{take()});
    } else if constexpr (OpenError<R>) {
      return StatusAccess::adopt(take());
    } else {
#if UPSHOT_INTERNAL_AUDITS
      const ThroughAdapter leaving(StatusAccess::rep(error_));
#endif
      return Adapter<R>::from_status(StatusAccess::adopt(take()));
    }
  }

  UPSHOT_INTERNAL_INLINE Rep take() noexcept { return StatusAccess::take_error(error_); }

 private:
  template <class Operand, class Trace>
  friend class ClosedFailure;

  UPSHOT_INTERNAL_INLINE Failure&& add(const Argument& piece) noexcept {
    error_ = StatusAccess::adopt(add_piece(take(), before_pieces_, piece));
    return to_return();
  }

  template <class Piece>
  Failure(Rep error, const Piece& piece) noexcept : Failure(error) {
    static_cast<void>(to_return() << piece);
  }

  Status error_;
  Rep before_pieces_ = 0;
};

// A closed error on its way out of the function. The error becomes a Status only if the function returns an
// open error, and `Trace` then adds the macro's part: where() is the macro's place, and add_to(Rep) returns
// the error with the hop and any hint.
template <class Operand, class Trace>
class ClosedFailure : FailureTag {
  using Error = ErrorIn<Operand>;

 public:
  UPSHOT_INTERNAL_INLINE constexpr ClosedFailure(Operand&& operand, Trace trace) noexcept
      : operand_(operand), trace_(std::move(trace)) {}
  // clang-format off
  ClosedFailure(const ClosedFailure&) = delete;  // A lambda that uses this macro must state its return type: write -> upshot::Status.
  template <Arithmetic R>
  operator R() && = delete;  // Return a Status or a Result from this function, or test ok() in place of the macro.
  // clang-format on
  ClosedFailure& operator=(const ClosedFailure&) = delete;

  UPSHOT_INTERNAL_INLINE constexpr ClosedFailure&& to_return() noexcept { return std::move(*this); }

  template <class Piece>
  UPSHOT_INTERNAL_INLINE Failure operator<<(const Piece& piece) && noexcept {
    static_assert(CheckPiece<Piece>::kValid);
    return Failure(take(), piece);
  }
  Failure operator<<(LineEnd end) && noexcept { return {take(), end}; }

  template <CanReturnAnError<Error> R>
  UPSHOT_INTERNAL_INLINE constexpr operator R() && {
    using E = ErrorTypeFor<R, Error>;
    if constexpr (!Widens<Error, E>) {
      return CannotPropagate<Lacking<Error, E>>{};
    } else if constexpr (OpenError<E>) {
      UPSHOT_INTERNAL_HOST_ONLY();
      return Failure(take()).template to<R>();
    } else if constexpr (std::is_same_v<R, Operand> && std::is_trivially_copyable_v<R>) {
      return operand_;
    } else if constexpr (kIsResult<R> || ErrorType<R>) {
      return internal::fail<R>(error(), {});
    } else {
      return Adapter<R>::from_status(internal::fail<E>(error(), {}));
    }
  }

  UPSHOT_INTERNAL_INLINE Rep take() {
    return trace_.add_to(internal::known_error(internal::make_typed(error(), trace_.where())));
  }

 private:
  UPSHOT_INTERNAL_INLINE constexpr decltype(auto) error() {
    return internal::error_in(std::forward<Operand>(operand_), {});
  }

  Operand& operand_;
  Trace trace_;
};

}  // namespace upshot::internal::v2

// When a function cannot return a failure, the compiler shows the lines of the macros that the failure came
// through: g++ starts with this macro, and clang with the outermost. So the advice stands both here and in
// the macros that use this one.
// clang-format off
#define UPSHOT_INTERNAL_RETURN(...) return __VA_ARGS__.to_return() /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */
// clang-format on
#define UPSHOT_INTERNAL_CO_RETURN(...) co_return __VA_ARGS__.to_return()
