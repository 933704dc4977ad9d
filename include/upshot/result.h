// Result<T, E> holds a value, or the error that prevented it.
//
//   upshot::Result<int> parse_port(std::string_view text) {
//     if (text.empty()) return upshot::InvalidArgument("the port is empty");
//     return 8080;
//   }
//
// E is Status, a typed error or a OneOf. T may be void, an lvalue reference, move-only or immovable, but
// not an error type. With trivially copyable T and E, a Result is trivially copyable and constexpr, and
// never allocates.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <initializer_list>
#include <iosfwd>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/status.h"

#include "upshot/one_of.h"

#include "upshot/internal/result/conversions.h"

#include "upshot/internal/result/access.h"
#include "upshot/internal/result/combinators.h"
#include "upshot/internal/result/equality.h"

namespace upshot {

template <class T, class E /* = Status */>
class [[nodiscard]] UPSHOT_INTERNAL_WARN_UNUSED Result {
  static_assert(internal::ErrorType<E>, "the error of a Result must be Status, a typed error or a OneOf");
  static_assert(!internal::ErrorType<std::remove_cv_t<T>> && !internal::OpenError<std::remove_cvref_t<T>>,
                "the value of a Result may not be Status or an error type: use Result<void>");
  static_assert(!std::is_rvalue_reference_v<T> && !std::is_array_v<T>,
                "the value of a Result may not be an rvalue reference or a C array");

  using Here = std::source_location;
  using Storage = internal::Storage<internal::Boxed<T>, E>;
  using Ref = std::add_lvalue_reference_t<T>;
  using ConstRef = std::add_lvalue_reference_t<std::add_const_t<T>>;
  using Value = std::remove_cv_t<T>;
  static constexpr bool kVoid = std::is_void_v<T>;
  static constexpr bool kOwnsValue = std::is_object_v<T>;

 public:
  using value_type = T;
  using error_type = E;

  // Success, for void alone.
  constexpr Result() noexcept
    requires kVoid
      : held_(std::in_place) {}
  constexpr Result(Ok) noexcept
    requires kVoid
      : held_(std::in_place) {}

  // For containers and Asio: an Internal error that says no value was set. A closed Result has no such state.
  constexpr explicit Result() noexcept
    requires(!kVoid && internal::OpenError<E>)
      : held_(internal::Adopted{internal::kNoValue}) {}

  // From a value. A reference or a view is never made from a temporary that it would outlive.
  template <class U = std::conditional_t<kVoid, internal::Unit, Value>,
            std::enable_if_t<internal::BecomesValue<U, T, E>::value, int> = 0>
  UPSHOT_INTERNAL_INLINE constexpr explicit(!std::is_convertible_v<U, T>)
      Result(U&& value) noexcept(std::is_nothrow_constructible_v<internal::Boxed<T>, U>)
      : held_(std::in_place, internal::as_value<T>(std::forward<U>(value))) {}

  template <class... Args>
    requires internal::MadeFrom<T, Args...>
  constexpr explicit Result(std::in_place_t, Args&&... args)
      : held_(std::in_place, std::forward<Args>(args)...) {}
  template <class U, class... Args>
    requires internal::MadeFrom<T, std::initializer_list<U>&, Args...>
  constexpr explicit Result(std::in_place_t, std::initializer_list<U> list, Args&&... args)
      : held_(std::in_place, list, std::forward<Args>(args)...) {}

  // From an error. Where a value is needed, an OK Status becomes an Internal error that says so.
  template <class G, bool = internal::CheckTypedError<internal::ToCheck<G>>::kValid>
    requires internal::WidensTo<G, E>
  UPSHOT_INTERNAL_INLINE constexpr Result(G&& error, Here origin = Here::current())
      : held_(internal::Failed{}, internal::never_ok<T>(std::forward<G>(error), origin), origin) {}

  // An object that converts to a Status, such as a status builder, is an error too. There are two exceptions,
  // which are values: a T itself, and an object with a conversion to every type.
  template <class Builder>
    requires internal::OpenError<E> && internal::GivesStatus<Builder, T, E>
  UPSHOT_INTERNAL_INLINE explicit(!std::is_convertible_v<Builder, Status>)
      Result(Builder&& error, Here origin = Here::current())
      : Result(internal::to_open(std::forward<Builder>(error)), origin) {}

  // From a Result whose error widens to E. It is explicit if the conversion of the value is, or narrows.
  template <internal::OtherResult<T, E> R>
    requires internal::Widens<internal::ErrorOf<R>, E>
  UPSHOT_INTERNAL_INLINE constexpr explicit(!internal::ValueConverts<R, T>)
      Result(R&& other, Here origin = Here::current())
      : held_(UPSHOT_INTERNAL_IS_OK(other)
                  ? internal::convert_value<T, E>(std::forward<R>(other))
                  : Storage(internal::Failed{}, internal::unchecked_error(std::forward<R>(other)), origin)) {}

  // clang-format off
  template <class G, class NotInTheSet = internal::Lacking<std::remove_cvref_t<G>, E>> requires internal::Narrows<std::remove_cvref_t<G>, E>
  Result(G&&) = delete;  // This error is not in the closed set, and a set never narrows: add it, or handle it.
  template <internal::OtherResult<T, E> R, class NotInTheSet = internal::Lacking<internal::ErrorOf<R>, E>> requires internal::Narrows<internal::ErrorOf<R>, E>
  Result(R&&) = delete;  // A closed set never narrows: add the missing cases, or recover() from them.
  template <std::same_as<Result> R> requires(!std::is_copy_constructible_v<internal::Boxed<T>>)
  Result(R&) UPSHOT_INTERNAL_DELETED("this would copy a move-only value: write std::move around the Result");
  template <internal::Dangles<T> U>
  Result(U&&) UPSHOT_INTERNAL_DELETED("this would refer to something that is about to end: make it a Result of an owning type, such as std::string");
  template <internal::PointerAsBool<T> U>
  Result(U&&) UPSHOT_INTERNAL_DELETED("a pointer is not a bool: return an error such as upshot::Internal(text), or write != nullptr");
  // clang-format on

  // Where T can be assigned, a Result can be assigned whatever it converts from. These two are for any other
  // T: they take an error, and what a T can be both made and assigned from.
  template <internal::WidensTo<E> G>
    requires internal::Unassignable<T, E>
  constexpr Result& operator=(G&& error) {
    return held_.set_error(internal::widen<E>(internal::never_ok<T>(std::forward<G>(error), {}), {})), *this;
  }
  template <class U>
    requires internal::Unassignable<T, E> && internal::BecomesValue<U, T, E>::value &&
             std::is_assignable_v<Ref, U>
  constexpr Result& operator=(U&& value) {
    return held_.ok() ? void(**this = std::forward<U>(value)) : held_.emplace(std::forward<U>(value)), *this;
  }

  // Replaces what it holds by a value made from `args`, which must not refer to the old one. If that throws,
  // an open Result holds an error, and a closed one what it held.
  template <class... Args>
    requires internal::MadeFrom<T, Args...>
  constexpr Ref emplace(Args&&... args) {
    return held_.emplace(std::forward<Args>(args)...), value();
  }
  template <class U, class... Args>
    requires internal::MadeFrom<T, std::initializer_list<U>&, Args...>
  constexpr Ref emplace(std::initializer_list<U> list, Args&&... args) {
    return held_.emplace(list, std::forward<Args>(args)...), value();
  }

  constexpr void swap(Result& other) noexcept(internal::kSwapsSafely<T, E>)
    requires internal::Swaps<T>
  {
    internal::swap_storage(held_, other.held_);
  }

  // Result<void> and Status convert both ways.
  template <internal::OpenError S>
    requires kVoid
  operator S() const& noexcept {
    return status({});
  }
  UPSHOT_INTERNAL_NO_CONVERSION_TO_ANY;

  [[nodiscard]] constexpr bool ok() const noexcept {
    UPSHOT_INTERNAL_READ(*this);
    return held_.ok();
  }
  [[nodiscard]] constexpr bool has_value() const noexcept { return ok(); }
  // Result<bool> has none, since `if (result)` would read as a test of the value.
  constexpr explicit operator bool() const noexcept
    requires(!std::is_same_v<std::remove_cvref_t<T>, bool>)
  {
    return ok();
  }

  // On an error these print its report and abort, in every build mode; in CUDA device code they trap. A
  // temporary gives its value by value, so `for (auto x : *f())` is safe.
  // clang-format off
  constexpr Ref value() & UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return internal::checked_value(*this); }
  constexpr ConstRef value() const& UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return internal::checked_value(*this); }
  constexpr Value value() && { return internal::checked_value(std::move(*this)); }
  constexpr Value value() const&& { return internal::checked_value(*this); }
  constexpr Ref operator*() & UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return value(); }
  constexpr ConstRef operator*() const& UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return value(); }
  constexpr Value operator*() && { return internal::checked_value(std::move(*this)); }
  constexpr Value operator*() const&& { return internal::checked_value(*this); }
  constexpr std::add_pointer_t<Ref> operator->() UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return __builtin_addressof(value()); }
  constexpr std::add_pointer_t<ConstRef> operator->() const UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return __builtin_addressof(value()); }
  // Where T is a reference, what these give may outlive the Result.
  constexpr Ref value() const& requires(!kOwnsValue) { return internal::checked_value(*this); }
  constexpr Ref operator*() const& requires(!kOwnsValue) { return value(); }
  constexpr std::add_pointer_t<Ref> operator->() const requires(!kOwnsValue) { return __builtin_addressof(value()); }
  // clang-format on

  // By value, also where T is a reference.
  template <class U = std::remove_cvref_t<T>>
    requires internal::FallbackFor<U, std::remove_cvref_t<T>>
  [[nodiscard]] constexpr std::remove_cvref_t<T> value_or(U&& fallback) const& {
    if (ok()) return internal::unchecked_value(*this);
    return static_cast<std::remove_cvref_t<T>>(std::forward<U>(fallback));
  }
  template <class U = std::remove_cvref_t<T>>
    requires internal::FallbackFor<U, std::remove_cvref_t<T>>
  [[nodiscard]] constexpr std::remove_cvref_t<T> value_or(U&& fallback) && {
    if (ok()) return internal::unchecked_value(std::move(*this));
    return static_cast<std::remove_cvref_t<T>>(std::forward<U>(fallback));
  }

  // Aborts on a success. A OneOf is always returned by value.
  constexpr const E& error() const& UPSHOT_INTERNAL_BORROWS
    requires(!internal::kIsSet<E>)
  {
    return internal::checked_error(*this);
  }
  constexpr E error() const&
    requires internal::kIsSet<E>
  {
    return internal::checked_error(*this);
  }
  constexpr E error() && { return internal::checked_error(std::move(*this)); }
  constexpr E error() const&& { return internal::checked_error(*this); }

  // The error as a Status, or OK for a success. An open Result in a variable gives a reference to its own.
  [[nodiscard]] const Status& status(Here /*origin*/ = {}) const& noexcept UPSHOT_INTERNAL_BORROWS
    requires internal::OpenError<E>
  {
    return held_.status;
  }
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) const& noexcept
    requires internal::ClosedError<E>
  {
    return internal::status_of(*this, origin);
  }
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) && noexcept {
    return internal::status_of(std::move(*this), origin);
  }
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) const&& noexcept {
    return internal::status_of(*this, origin);
  }
  [[nodiscard]] constexpr Code code() const noexcept {
    if (ok()) return Code::Ok;
    if constexpr (internal::TypedError<E>) {
      return E::spec.code;
    } else {
      return internal::unchecked_error(*this).code();
    }
  }

  // These four extend the error as Status's do, and pass a value on. A typed error or a OneOf becomes a
  // Status.
  template <class... Args>
  UPSHOT_INTERNAL_INLINE Result<T> context(const Format<Args...>& format, const Args&... args) && {
    if (UPSHOT_INTERNAL_IS_OK(*this)) return internal::succeed<Result<T>>(std::move(*this));
    return internal::fail<Result<T>>(
        internal::open_error(std::move(*this), format.where).context(format, args...), {});
  }
  template <class... Args>
  UPSHOT_INTERNAL_INLINE Result<T> context(const Format<Args...>& format, const Args&... args) const& {
    return internal::extend_error(*this, format.where,
                                  [&](const Status& e) { return e.context(format, args...); });
  }
  template <internal::TypedErrorRef D>
  Result<T> attach(D&& detail, Here at = Here::current()) && {
    return internal::extend_error(std::move(*this), at,
                                  [&](const Status& e) { return e.attach(std::forward<D>(detail)); });
  }
  template <internal::TypedErrorRef D>
  Result<T> attach(D&& detail, Here at = Here::current()) const& {
    return internal::extend_error(*this, at,
                                  [&](const Status& e) { return e.attach(std::forward<D>(detail)); });
  }
  Result<T> caused_by(const Status& cause, Here at = Here::current()) && {
    return internal::extend_error(std::move(*this), at, [&](const Status& e) { return e.caused_by(cause); });
  }
  Result<T> caused_by(const Status& cause, Here at = Here::current()) const& {
    return internal::extend_error(*this, at, [&](const Status& e) { return e.caused_by(cause); });
  }
  Result<T> with_code(Code code, Here at = Here::current()) && {
    return internal::extend_error(std::move(*this), at, [&](const Status& e) { return e.with_code(code); });
  }
  Result<T> with_code(Code code, Here at = Here::current()) const& {
    return internal::extend_error(*this, at, [&](const Status& e) { return e.with_code(code); });
  }

  // The next four call f as std::invoke does, so it may be a pointer to a member.

  // f(value) returns a Result or a Status. The error type grows to hold both errors.
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) & {
    return internal::and_then(*this, std::forward<F>(f), at);
  }
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) const& {
    return internal::and_then(*this, std::forward<F>(f), at);
  }
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) && {
    return internal::and_then(std::move(*this), std::forward<F>(f), at);
  }

  // f(value) returns the new value, which need not be movable. What a returned reference refers to is copied.
  template <class F>
  constexpr auto transform(F&& f) & {
    return internal::transform(*this, std::forward<F>(f), {});
  }
  template <class F>
  constexpr auto transform(F&& f) const& {
    return internal::transform(*this, std::forward<F>(f), {});
  }
  template <class F>
  constexpr auto transform(F&& f) && {
    return internal::transform(std::move(*this), std::forward<F>(f), {});
  }

  // f(error) returns what takes this Result's place: a Result, a value or an error.
  template <class F>
  constexpr auto or_else(F&& f, Here at = Here::current()) const& {
    return internal::or_else(*this, std::forward<F>(f), at);
  }
  template <class F>
  constexpr auto or_else(F&& f, Here at = Here::current()) && {
    return internal::or_else(std::move(*this), std::forward<F>(f), at);
  }

  // f(error) returns the new error.
  template <class F>
  constexpr auto transform_error(F&& f, Here at = Here::current()) const& {
    return internal::transform_error(*this, std::forward<F>(f), at);
  }
  template <class F>
  constexpr auto transform_error(F&& f, Here at = Here::current()) && {
    return internal::transform_error(std::move(*this), std::forward<F>(f), at);
  }

  // Discards the outcome on purpose, in a way that a search of the code finds.
  constexpr void ignore() const noexcept { UPSHOT_INTERNAL_READ(*this); }

  // With another Result, a value, an error or Ok().
  template <internal::ComparesWith<T> U>
  constexpr bool operator==(const U& other) const {
    return internal::equal_result(*this, other);
  }

 private:
  friend internal::Inside;

  template <class G>
  UPSHOT_INTERNAL_INLINE constexpr Result(internal::Failed failed, G&& error, Here origin)
      : held_(failed, std::forward<G>(error), origin) {}

  // These are templates, so that no braced value is taken for their arguments.
  UPSHOT_INTERNAL_INLINE explicit Result(std::same_as<internal::Adopted> auto error) noexcept
      : held_(error) {}
  constexpr Result(std::same_as<internal::Computed> auto computed, auto&& make) : held_(computed, make) {}

  Storage held_;
};

template <class T, class E>
  requires internal::Swaps<T>
constexpr void swap(Result<T, E>& a, Result<T, E>& b) noexcept(noexcept(a.swap(b))) {
  a.swap(b);
}

// A Result of a printable value prints as %v prints that value, as "OK" for void, or as its error's
// to_string().
template <internal::PrintableResult R>
std::ostream& operator<<(std::ostream& out, const R& result) {
  return internal::stream_text(out, internal::text_of_result(result));
}
template <class Sink, internal::PrintableResult R>
void AbslStringify(Sink& sink, const R& result) {
  sink.Append(internal::text_of_result(result));
}

template <class T>
  requires(!internal::NeverAValue<T>)
Result(T) -> Result<T>;

}  // namespace upshot

#pragma pop_macro("Status")
