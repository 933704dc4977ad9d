// The machinery of try.h.
#pragma once

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/failure.h"
#include "upshot/internal/flow/local_name.h"
#include "upshot/internal/flow/steps.h"

namespace upshot::internal::v2 {

// The Trace (see ClosedFailure) of a macro that only adds its place.
struct Hop {
  std::source_location place;

  constexpr Location where() const noexcept { return place; }
  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error) const noexcept { return add_hop(error, place); }
};

// pass_up() and Site::pass_up_with() take the error out of an operand that has failed, for a macro to return.

template <class Operand>
UPSHOT_INTERNAL_INLINE constexpr auto pass_up(
    Operand& operand,
    std::source_location where = std::source_location::current()) noexcept(!Foreign<Operand>) {
  if constexpr (OpenError<ErrorIn<Operand>>) {
    Status&& error = internal::error_in(std::move(operand), where);
    return Failure(StatusAccess::hop(error, where));
  } else {
    return ClosedFailure<Operand, Hop>(std::move(operand), Hop{where});
  }
}

// The place of a macro as three constants, which cost a caller less than a source_location does.
struct Site {
  consteval explicit Site(std::source_location call) noexcept : where(call) {}

  template <class Operand, class... Args>
  UPSHOT_INTERNAL_HIDDEN UPSHOT_INTERNAL_INLINE Failure pass_up_with(Operand& operand,
                                                                     const Format<Args...>& format,
                                                                     const Args&... args) const
      noexcept(!Foreign<Operand>) {
    Status error = internal::widen<Status>(internal::error_in(std::move(operand), where), where);
    return Failure(internal::known_error(
        internal::make_context_at<Args...>(StatusAccess::take_error(error), where, format, args...)));
  }

  Location where;
};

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

#if UPSHOT_INTERNAL_ON_DEVICE
// nvcc's device compiler reads host functions too, and crashes where a variable and a temporary in its
// initialiser both have destructors and the initialiser has a return. So in that compiler, a value that has a
// destructor is replaced by this empty struct.
template <class T>
struct LeftBehind {};

template <class Operand>
  requires(!std::is_trivially_destructible_v<Carried<Kept<Operand>>>)
LeftBehind<Kept<Operand>> carry(Operand& /*operand*/) {
  return {};
}

template <class T>
T arrive(LeftBehind<T> /*value*/) {
  __builtin_unreachable();
}
#endif

template <class T>
  requires(!std::is_reference_v<T>)
UPSHOT_INTERNAL_INLINE constexpr T arrive(Carried<T>&& carried) {
  return internal::unbox<T>(std::move(carried.box));
}

// The parameter is taken by value, since g++ would warn that the result points into a reference parameter.
template <class T>
UPSHOT_INTERNAL_INLINE constexpr T& arrive(Carried<T&> carried) {
  return *carried.box.pointer;
}

template <class Operand>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) take_value(Operand& operand) noexcept(!Foreign<Operand>) {
  return internal::value_in(std::move(operand));
}

// Whether the text of a macro's first argument closes all its brackets. If not, the comma after it is inside
// the operand, as in f<int, int>().
consteval bool is_whole_operand(const char* text) {
  int parentheses = 0;
  int brackets = 0;
  for (char before = 0; *text != 0; before = *text++) {
    parentheses += (*text == '(') - (*text == ')');
    if (parentheses != 0) continue;
    brackets += *text == '<' || *text == '{' || *text == '[';
    brackets -= (*text == '>' && before != '-') || *text == '}' || *text == ']';
  }
  return brackets == 0 && parentheses == 0;
}

template <bool kHasSecondArgument>
struct OneOperand {
  static_assert(!kHasSecondArgument,
                "this macro takes one operand: for a context, write its _WITH form, as in "
                "UPSHOT_TRY_WITH(read(path), \"loading %s\", path)");
};

// The outcome of an operand without its value, which is neither copied nor moved. Unlike a reference to the
// operand, this stays valid once the operand's temporaries have ended.
template <class T>
  requires(!OpenError<T>)
UPSHOT_INTERNAL_INLINE constexpr auto without_value(
    T&& operand, std::source_location where = std::source_location::current()) {
  using Out = std::conditional_t<OpenError<ErrorIn<T>>, Status, Result<void, ErrorIn<T>>>;
  if (internal::failed(operand)) [[unlikely]] {
    return internal::fail<Out>(internal::error_in(std::forward<T>(operand), where), where);
  }
  return Out();
}

// A temporary Status is the usual operand, and needs no source location.
UPSHOT_INTERNAL_INLINE constexpr Status without_value(Status&& operand) noexcept {
  return std::move(operand);
}

template <class T, class Second, class... More>
Status without_value(T&&, const Second&, const More&...) {
  static_assert(sizeof(OneOperand<!kNever<Second>>) > 0);
  return {};
}

// |= binds more loosely than <<, so the operator gets the failure after the user's pieces have been added.
struct Aborter {
  template <class AnyFailure>
  [[noreturn]] UPSHOT_INTERNAL_INLINE void operator|=(AnyFailure&& failure) const noexcept {
    internal::die(why, StatusAccess::adopt(failure.take()));
  }

  const char* why;
};

}  // namespace upshot::internal::v2

#define UPSHOT_INTERNAL_NOTHING(...)
#define UPSHOT_INTERNAL_ALL(...) __VA_ARGS__
#define UPSHOT_INTERNAL_FIRST(first, ...) first

// Takes off parentheses that enclose the whole of `lhs`, which are there to protect a comma.
#define UPSHOT_INTERNAL_TARGET_IF(lhs, ...) UPSHOT_INTERNAL_FIRST(__VA_OPT__(lhs, ) UPSHOT_INTERNAL_ALL lhs, )
#define UPSHOT_INTERNAL_TARGET(lhs) UPSHOT_INTERNAL_TARGET_IF(lhs, UPSHOT_INTERNAL_NOTHING lhs)

// The comments inside these macros appear in the diagnostic when one is misused: see UPSHOT_INTERNAL_RETURN.
// clang-format off

// The operand is held by value, since a reference could point into a temporary that has ended. The operand is
// not put in parentheses, where one argument too many would make a comma expression that drops the error.
#define UPSHOT_INTERNAL_HOLD(name, ...)     \
  UPSHOT_INTERNAL_ONE_OPERAND(__VA_ARGS__)  \
  auto name = __VA_ARGS__ /* If the value is move-only, write std::move around the operand. */
#define UPSHOT_INTERNAL_ONE_OPERAND(first, ...) \
  __VA_OPT__(static_assert(sizeof(::upshot::internal::OneOperand<::upshot::internal::is_whole_operand(#first)>) > 0);)

// This begins a macro of several statements. Under an if or a loop with no braces, the second statement
// cannot see the alias that the first declares. The compiler then prints the alias's name, which says what to
// do.
#define UPSHOT_INTERNAL_NEEDS_BRACES(name)                                  \
  using UPSHOT_INTERNAL_PASTE(name, _put_braces_around_this_macro) = bool; \
  static_assert(sizeof(UPSHOT_INTERNAL_PASTE(name, _put_braces_around_this_macro)) > 0)

#define UPSHOT_INTERNAL_PASS_UP_WITH ::upshot::internal::Site(::std::source_location::current()).pass_up_with
#define UPSHOT_INTERNAL_PASS_UP(name, ...)                                                       \
  UPSHOT_INTERNAL_FIRST(__VA_OPT__(UPSHOT_INTERNAL_PASS_UP_WITH, ) ::upshot::internal::pass_up, ) \
  (name __VA_OPT__(, ) __VA_ARGS__)

// In the next three macros, `name` is unique to this use of the macro, and `context` is a format and its
// arguments, or nothing, in parentheses. `action` is the macro that returns the failure.

#if !UPSHOT_INTERNAL_ON_DEVICE || defined(__CUDACC_RELAXED_CONSTEXPR__)
#define UPSHOT_INTERNAL_RETURN_FROM_EXPRESSION UPSHOT_INTERNAL_RETURN
#define UPSHOT_INTERNAL_TRY(name, context, ...)                                                               \
  ::upshot::internal::arrive(__extension__({                                                                  \
    UPSHOT_INTERNAL_STEP_BEFORE_MANY(UPSHOT_INTERNAL_RETURN, name, #__VA_ARGS__, UPSHOT_INTERNAL_ALL context) \
    UPSHOT_INTERNAL_HOLD(UPSHOT_INTERNAL_TRIED, __VA_ARGS__);                                                 \
    if (::upshot::internal::failed(UPSHOT_INTERNAL_STEP_OPERAND(name, UPSHOT_INTERNAL_TRIED))) [[unlikely]] { \
      UPSHOT_INTERNAL_RETURN(UPSHOT_INTERNAL_PASS_UP(UPSHOT_INTERNAL_TRIED, UPSHOT_INTERNAL_ALL context)); /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
    }                                                                                                         \
    ::upshot::internal::carry(UPSHOT_INTERNAL_TRIED);                                                         \
  }))
#else
// Without --expt-relaxed-constexpr no device code can use a Result, so this version leaves out the return
// that nvcc may crash on. See LeftBehind.
#define UPSHOT_INTERNAL_RETURN_FROM_EXPRESSION static_cast<void>
#define UPSHOT_INTERNAL_TRY(name, context, ...)                                    \
  ::upshot::internal::arrive(__extension__({                                       \
    UPSHOT_INTERNAL_HOLD(name, __VA_ARGS__);                                       \
    static_cast<void>(UPSHOT_INTERNAL_PASS_UP(name, UPSHOT_INTERNAL_ALL context)); \
    ::upshot::internal::carry(name);                                               \
  }))
#endif

#define UPSHOT_INTERNAL_ASSIGN_OR_RETURN(action, name, lhs, context, ...)                     \
  UPSHOT_INTERNAL_NEEDS_BRACES(name);                                                         \
  UPSHOT_INTERNAL_STEP_BEFORE_MANY(action, name, #__VA_ARGS__, UPSHOT_INTERNAL_ALL context)   \
  UPSHOT_INTERNAL_HOLD(name, __VA_ARGS__);                                                    \
  if (::upshot::internal::failed(UPSHOT_INTERNAL_STEP_OPERAND(name, name))) [[unlikely]] {    \
    action(UPSHOT_INTERNAL_PASS_UP(name, UPSHOT_INTERNAL_ALL context)); /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */ \
  }                                                                                           \
  UPSHOT_INTERNAL_TARGET(lhs) = ::upshot::internal::take_value(name)

#define UPSHOT_INTERNAL_RETURN_IF_ERROR(action, name, context, ...)                        \
  UPSHOT_INTERNAL_STEP_BEFORE_ONE(action, name, #__VA_ARGS__, UPSHOT_INTERNAL_ALL context) \
  UPSHOT_INTERNAL_IF_FAILED(__VA_ARGS__)                                                   \
    action(UPSHOT_INTERNAL_PASS_UP(UPSHOT_INTERNAL_STEP_OPERAND(name, UPSHOT_INTERNAL_LOCAL), UPSHOT_INTERNAL_ALL context)) /* Return an upshot::Status or a Result from this function, and in a lambda say so with ->. In a coroutine, write the UPSHOT_CO_ form. */

// This is a loop, because no other statement can end in the user's << pieces and also draw no warning under
// an if with no braces.
#define UPSHOT_INTERNAL_IF_FAILED(...)                                              \
  for (auto UPSHOT_INTERNAL_LOCAL = ::upshot::internal::without_value(__VA_ARGS__); \
       ::upshot::internal::failed(UPSHOT_INTERNAL_LOCAL);) [[unlikely]]

#define UPSHOT_INTERNAL_CHECK_OK(why, ...) \
  UPSHOT_INTERNAL_IF_FAILED(__VA_ARGS__) ::upshot::internal::Aborter{why} |= ::upshot::internal::pass_up(UPSHOT_INTERNAL_LOCAL).to_return()

// clang-format on
