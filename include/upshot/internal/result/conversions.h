// What converts to a Result, and whether it becomes the value or the error.
#pragma once

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/result/storage.h"

namespace upshot {

template <class T>
struct Adapter;

namespace internal::v2 {

// The base class of the failures that the macros return. A failure has its own conversion to a Result, and is
// never a value.
struct FailureTag {};

template <class U>
concept Adapted = requires(const U& foreign) { Adapter<U>::to_status(foreign); };

template <class T, class E>
void point_to_result(const Result<T, E>*);
template <class... Errors>
void point_to_set(const ErrorSet<Errors...>*);

// These three also hold for a derived class.
template <class U>
concept AnyResult = requires(U* pointer) { internal::point_to_result(pointer); };
template <class U>
concept AnySet = requires(U* pointer) { internal::point_to_set(pointer); };
template <class U>
concept AnyStatus = std::is_convertible_v<U*, const Status*>;

// These types never become a value, even of a T that takes anything, or an error would turn into success.
template <class U>
concept NeverAValue = TypedError<U> || AnySet<U> || AnyStatus<U> || AnyResult<U> || std::is_same_v<U, Ok> ||
                      std::is_same_v<U, std::in_place_t> || std::is_base_of_v<FailureTag, U> ||
                      std::is_same_v<U, Adopted> || Adapted<U>;

// Whether a T can be made from a U. A reference binds only to an lvalue, and never by way of a temporary.
template <class U, class T>
concept Initialises = (std::is_reference_v<T> && std::is_lvalue_reference_v<U> &&
                       std::is_convertible_v<std::add_pointer_t<U>, std::add_pointer_t<T>>) ||
                      (std::is_object_v<T> && std::is_constructible_v<T, U>);

template <class U, class T>
concept SameAs = std::is_same_v<std::remove_cvref_t<U>, std::remove_cvref_t<T>>;

// Whether a U is a temporary that owns its data: a string, a vector or an array, but not another view.
template <class U, class T>
concept DyingOwner = !std::is_reference_v<U> && !SameAs<U, T> &&
                     (!std::is_trivially_destructible_v<U> || std::is_array_v<U> ||
                      (PlainView<std::remove_cv_t<T>> && requires { std::tuple_size<U>::value; }));

// Whether a T that is made from a U would refer to something that is about to end. A view that has no
// destructor cannot have taken over what the U owns.
template <class U, class T>
concept Dangles = (std::is_reference_v<T> && !std::is_reference_v<U> &&
                   std::is_convertible_v<std::add_pointer_t<U>, std::add_pointer_t<T>>) ||
                  (std::is_object_v<T> && DyingOwner<U, T> && std::is_trivially_destructible_v<T> &&
                   std::is_constructible_v<T, U> && internal::is_view<std::remove_cv_t<T>>());

// Any pointer converts to true, and one to a message is more likely meant as an error.
template <class U, class T>
concept PointerAsBool = std::is_same_v<std::remove_cv_t<T>, bool> && std::is_pointer_v<std::decay_t<U>>;

template <class U, class T>
concept ValueFor = (SameAs<U, T> || !NeverAValue<std::remove_cvref_t<U>>) && Initialises<U, T>;

// Whether a U is an object of the user's that may stand for an error, as a status builder does. A T never
// does, and neither does a class that converts to every type.
template <class U, class T, class Plain = std::remove_cvref_t<U>>
concept MayStandForError =
    std::is_class_v<Plain> && !SameAs<U, T> && !ErrorType<Plain> && !AnyResult<Plain> &&
    !std::is_same_v<Plain, Ok> && !std::is_base_of_v<FailureTag, Plain> &&
    !std::is_base_of_v<std::remove_cvref_t<T>, Plain> && !std::is_convertible_v<U, Unrelated>;

// This asks for the conversion operator by name, since asking whether U converts would involve Result's
// constructors.
template <class U, class R>
concept HasOperatorTo = requires { std::declval<U>().operator R(); } || requires {
  std::declval<U>().operator R&();
} || requires { std::declval<U>().operator const R&(); };

// Such a U converts to the whole Result by itself, so none of Result's constructors may take it.
template <class U, class T, class E>
concept GivesResult = MayStandForError<U, T> && HasOperatorTo<U, Result<T, E>>;

template <class U, class T, class E>
concept GivesStatus = MayStandForError<U, T> && !HasOperatorTo<U, Result<T, E>> &&
                      (std::is_convertible_v<U, Status> || HasOperatorTo<U, Status>);

template <class U, class T, class E>
concept IsValue = ValueFor<U, T> && !GivesResult<U, T, E> && !GivesStatus<U, T, E> && !Dangles<U, T> &&
                  !PointerAsBool<U, T>;

// Whether a U becomes the value of a Result<T, E> that is made from it. Where T is std::any, or another class
// that takes anything, the answer may come to depend on itself. A concept that did so would not compile. This
// class is still incomplete when the question comes up again, so the inner question fails quietly.
template <class U, class T, class E>
struct BecomesValue : std::bool_constant<IsValue<U, T, E>> {};

template <class U, class T, class E>
using IfValue = std::enable_if_t<BecomesValue<U, T, E>::value, int>;

// The type of a braced list that is given as the value.
template <class T>
using DefaultValue = std::conditional_t<std::is_void_v<T>, Unit, std::remove_cv_t<T>>;

template <class T, class E>
struct CheckResult {
  static_assert(ErrorType<E>, "the error of a Result must be Status, a typed error or a OneOf");
  static_assert(!ErrorType<std::remove_cv_t<T>> && !OpenError<std::remove_cvref_t<T>>,
                "the value of a Result may not be Status or an error type: use Result<void>");
  static_assert(!std::is_rvalue_reference_v<T> && !std::is_array_v<T>,
                "the value of a Result may not be an rvalue reference or a C array");
};

template <class R>
using ValueOf = typename std::remove_cvref_t<R>::value_type;
template <class R>
using ErrorOf = typename std::remove_cvref_t<R>::error_type;

// Whether a T that is made from a temporary From may point into it. This is stricter than Dangles, and is for
// the conversions that Upshot makes out of the user's sight.
template <class T, class From>
concept WouldDangle =
    !std::is_reference_v<From> &&
    (std::is_reference_v<T> ||
     (std::is_class_v<From> && internal::is_view<std::remove_cv_t<T>>() && !internal::is_view<From>()));

// A number is converted explicitly, or `return 0;` for a Result<size_t> would warn inside Upshot.
template <class T, class U>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) as_value(U&& value) noexcept {
  if constexpr (std::is_arithmetic_v<T> && std::is_arithmetic_v<std::remove_cvref_t<U>>) {
    return static_cast<std::remove_cv_t<T>>(value);
  } else {
    return std::forward<U>(value);
  }
}

// R is another Result from whose value a T can be made.
template <class R, class T, class E>
concept OtherResult =
    kIsResult<std::remove_cvref_t<R>> && !std::is_same_v<std::remove_cvref_t<R>, Result<T, E>> &&
    !std::is_same_v<std::remove_cvref_t<R>, std::remove_cvref_t<T>> &&
    ((std::is_void_v<T> && std::is_void_v<ValueOf<R>>) ||
     (!WouldDangle<T, ValueOf<R>> && ValueFor<decltype(internal::unchecked_value(std::declval<R>())), T>));

template <class R, class T, class E>
concept ConvertsToResult = OtherResult<R, T, E> && Widens<ErrorOf<R>, E>;

// Whether a From converts implicitly to a T without narrowing a number, as it would in braces.
template <class From, class T>
concept ConvertsWhole =
    std::is_convertible_v<From, T> && (!std::is_arithmetic_v<T> || requires { T{std::declval<From>()}; });

template <class R, class T>
concept ValueConverts =
    std::is_void_v<T> || (kIsResult<std::remove_cvref_t<R>> &&
                          ConvertsWhole<decltype(internal::unchecked_value(std::declval<R>())), T>);

// Converts a status builder to a Status. The implicit conversion is preferred, since Status's own
// constructors cannot make it ambiguous.
template <class Builder>
UPSHOT_INTERNAL_INLINE Status to_open(Builder&& builder) {
  if constexpr (std::is_convertible_v<Builder, Status>) {
    return std::forward<Builder>(builder);
  } else {
    return static_cast<Status>(std::forward<Builder>(builder));
  }
}

template <class From, class To>
concept Narrows = ErrorType<From> && !Widens<From, To>;

// The Storage of a Result<T, E> with the value or the error of another Result.
template <class T, class E, class R>
UPSHOT_INTERNAL_INLINE constexpr Storage<Boxed<T>, E> convert(R&& source, std::source_location origin) {
  using Made = Storage<Boxed<T>, E>;
  if (!UPSHOT_INTERNAL_IS_OK(source))
    return Made(Failed{}, internal::unchecked_error(std::forward<R>(source)), origin);
  if constexpr (std::is_void_v<T>) {
    return Made(std::in_place);
  } else {
    return Made(std::in_place, internal::as_value<T>(internal::unchecked_value(std::forward<R>(source))));
  }
}

// Makes an R from an error that is known not to be OK, and so skips the test that Result's constructor makes.
template <class R, class G>
UPSHOT_INTERNAL_INLINE constexpr R fail(G&& error, std::source_location origin) {
  if constexpr (kIsResult<R>) {
    return Inside::make<R>(Failed{}, std::forward<G>(error), origin);
  } else {
    return internal::widen<R>(std::forward<G>(error), origin);
  }
}

// Makes a successful R, which is a Result or a Status, with the value of `source`.
template <class R, class Source>
constexpr R succeed(Source&& source) {
  if constexpr (std::is_void_v<ValueOf<Source>>) {
    return R();
  } else {
    return R(std::in_place, internal::unchecked_value(std::forward<Source>(source)));
  }
}

// Replaces an OK Status by an Internal error, unless T is void and so no value is needed.
template <class T, class G>
UPSHOT_INTERNAL_INLINE constexpr decltype(auto) never_ok(G&& error,
                                                         [[maybe_unused]] std::source_location origin) {
  if constexpr (OpenError<std::remove_cvref_t<G>> && !std::is_void_v<T>) {
    UPSHOT_INTERNAL_HOST_ONLY();
    return internal::as_error(std::forward<G>(error), origin);
  } else {
    return std::forward<G>(error);
  }
}

template <class U, class T>
concept FallbackFor = std::is_convertible_v<U, T> && !Dangles<U, T>;

template <class G, class E>
concept WidensTo = Widens<std::remove_cvref_t<G>, E>;

template <class T, class... Args>
concept MadeFrom = std::is_constructible_v<Boxed<T>, Args...> &&
                   (!std::is_reference_v<T> || (Initialises<Args, T> && ...)) && !(Dangles<Args, T> || ...);

}  // namespace internal::v2
}  // namespace upshot
