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
#include "upshot/internal/result/equality.h"

namespace upshot {

template <class T, class E /* = Status */>
class [[nodiscard]] UPSHOT_INTERNAL_WARN_UNUSED Result {
  static_assert(sizeof(internal::CheckResult<T, E>) > 0);

  using Here = std::source_location;
  using Ref = std::add_lvalue_reference_t<T>;
  using ConstRef = std::add_lvalue_reference_t<std::add_const_t<T>>;
  using Value = std::remove_cv_t<T>;
  using Copy = std::remove_cvref_t<T>;
  static constexpr bool kVoid = std::is_void_v<T>;
  static constexpr bool kOwnsValue = std::is_object_v<T>;
  static constexpr bool kOpen = std::is_same_v<E, Status>;
  static constexpr bool kOneOf = internal::kIsSet<E>;

 public:
  using value_type = T;
  using error_type = E;

  // Both of these make the success of a Result<void>.
  constexpr Result() noexcept
    requires kVoid
      : held_(std::in_place) {}
  constexpr Result(Ok) noexcept
    requires kVoid
      : held_(std::in_place) {}

  // Makes an Internal error that says that no value was set, for containers and Asio. A closed Result has no
  // such state.
  constexpr explicit Result() noexcept
    requires(!kVoid && kOpen)
      : held_(internal::Adopted{internal::kNoValue}) {}

  // Makes a success from a value, which converts as it would to T.
  template <class U = internal::DefaultValue<T>, internal::IfValue<U, T, E> = 0>
  UPSHOT_INTERNAL_INLINE constexpr explicit(!std::is_convertible_v<U, T>)
      Result(U&& value) noexcept(std::is_nothrow_constructible_v<T, U>)
      : held_(std::in_place, internal::as_value<T>(std::forward<U>(value))) {}

  // Makes the value in its place, from the arguments of one of T's constructors.
  template <class... Args>
    requires internal::MadeFrom<T, Args...>
  constexpr explicit Result(std::in_place_t, Args&&... args)
      : held_(std::in_place, std::forward<Args>(args)...) {}
  template <class U, class... Args>
    requires internal::MadeFrom<T, std::initializer_list<U>&, Args...>
  constexpr explicit Result(std::in_place_t, std::initializer_list<U> list, Args&&... args)
      : held_(std::in_place, list, std::forward<Args>(args)...) {}

  // Makes a failure from any error that E can hold. Where a value is needed, an OK Status becomes an Internal
  // error that says so.
  template <internal::WidensTo<E> G, bool = internal::CheckTypedError<internal::ToCheck<G>>::kValid>
  UPSHOT_INTERNAL_INLINE constexpr Result(G&& error, Here origin = Here::current())
      : held_(internal::Failed{}, internal::never_ok<T>(std::forward<G>(error), origin), origin) {}

  // Makes a failure from an object that converts to a Status, such as a status builder. Two kinds of object
  // are values all the same: a T itself, and one that converts to every type.
  template <class Builder>
    requires kOpen && internal::GivesStatus<Builder, T, E>
  UPSHOT_INTERNAL_INLINE explicit(!std::is_convertible_v<Builder, Status>)
      Result(Builder&& error, Here origin = Here::current())
      : Result(internal::to_open(std::forward<Builder>(error)), origin) {}

  // Converts another Result whose errors E can hold. This is explicit if the conversion of the value is
  // explicit, or if it narrows.
  template <internal::ConvertsToResult<T, E> R>
  UPSHOT_INTERNAL_INLINE constexpr explicit(!internal::ValueConverts<R, T>)
      Result(R&& other, Here origin = Here::current())
      : held_(internal::convert<T, E>(std::forward<R>(other), origin)) {}

  // These conversions are mistakes. A compiler shows the line of the one that it refuses, so each says what
  // to write.
  // clang-format off
  template <class G, class NotInTheSet = internal::Lacking<std::remove_cvref_t<G>, E>> requires internal::Narrows<std::remove_cvref_t<G>, E>
  Result(G&&) = delete;  // This error is not in the closed set, and a set never narrows: add it, or handle it.

  template <internal::OtherResult<T, E> R, class NotInTheSet = internal::Lacking<internal::ErrorOf<R>, E>> requires internal::Narrows<internal::ErrorOf<R>, E>
  Result(R&&) = delete;  // A closed set never narrows: add the missing cases, or recover() from them.

  template <std::same_as<Result> R> requires(kOwnsValue && !std::is_copy_constructible_v<Value>)
  Result(R&) UPSHOT_INTERNAL_DELETED("this would copy a move-only value: write std::move around the Result");

  template <internal::Dangles<T> U>
  Result(U&&) UPSHOT_INTERNAL_DELETED("this would refer to something that is about to end: make it a Result of an owning type, such as std::string");

  template <internal::PointerAsBool<T> U>
  Result(U&&) UPSHOT_INTERNAL_DELETED("a pointer is not a bool: return an error such as upshot::Internal(text), or write != nullptr");
  // clang-format on

  // A Result can be assigned whatever it converts from, provided that T can be assigned. For any other T,
  // this assigns an error.
  template <internal::WidensTo<E> G>
    requires internal::Unassignable<T, E>
  constexpr Result& operator=(G&& error) {
    held_.set_error(internal::widen<E>(internal::never_ok<T>(std::forward<G>(error), {}), {}));
    return *this;
  }
  // For such a T, this assigns whatever a T can be both made and assigned from.
  template <class U, internal::IfValue<U, T, E> = 0>
    requires internal::Unassignable<T, E> && std::is_assignable_v<Ref, U>
  constexpr Result& operator=(U&& value) {
    held_.ok() ? void(** this = std::forward<U>(value)) : held_.emplace(std::forward<U>(value));
    return *this;
  }

  // Replaces the contents by a value made from `args`, which must not refer to the old contents. If making
  // the value throws, an open Result holds an error, and a closed one holds what it did before.
  template <class... Args>
    requires internal::MadeFrom<T, Args...>
  constexpr Ref emplace(Args&&... args) {
    held_.emplace(std::forward<Args>(args)...);
    return value();
  }
  template <class U, class... Args>
    requires internal::MadeFrom<T, std::initializer_list<U>&, Args...>
  constexpr Ref emplace(std::initializer_list<U> list, Args&&... args) {
    held_.emplace(list, std::forward<Args>(args)...);
    return value();
  }

  // Exchanges the contents of two Results.
  constexpr void swap(Result& other) noexcept(internal::kSwapsSafely<T, E>)
    requires internal::Swaps<T>
  {
    internal::swap_storage(held_, other.held_);
  }

  // A Result<void> converts to a Status, as a Status does to it.
  template <std::same_as<Status> S>
    requires kVoid
  operator S() const& noexcept {
    return status({});
  }
  // No Result converts implicitly to a std::any, in which an error would pass for a value.
  UPSHOT_INTERNAL_NO_CONVERSION_TO_ANY;

  // These three say whether this is a success. Result<bool> has no conversion to bool, since `if (result)`
  // would read as a test of the value.
  [[nodiscard]] constexpr bool ok() const noexcept {
    UPSHOT_INTERNAL_READ(*this);
    return held_.ok();
  }
  [[nodiscard]] constexpr bool has_value() const noexcept { return ok(); }
  constexpr explicit operator bool() const noexcept
    requires(!std::is_same_v<Copy, bool>)
  {
    return ok();
  }

  // value(), * and -> give the value. On an error they print its report and abort, in every build mode; in
  // CUDA device code they trap. A temporary returns the value itself, and not a reference to it, so
  // `for (auto x : *f())` is safe.
  // clang-format off
  constexpr Ref value() & UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return internal::checked_value(*this); }
  constexpr ConstRef value() const& UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return internal::checked_value(*this); }
  constexpr Value value() && { return internal::checked_value(std::move(*this)); }
  constexpr Value value() const&& { return value(); }

  constexpr Ref operator*() & UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return value(); }
  constexpr ConstRef operator*() const& UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return value(); }
  constexpr Value operator*() && { return std::move(*this).value(); }
  constexpr Value operator*() const&& { return value(); }

  constexpr std::add_pointer_t<Ref> operator->() UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return __builtin_addressof(value()); }
  constexpr std::add_pointer_t<ConstRef> operator->() const UPSHOT_INTERNAL_BORROWS requires kOwnsValue { return __builtin_addressof(value()); }

  // Where T is a reference, the object that these give may outlive the Result.
  constexpr Ref value() const& requires(!kOwnsValue) { return internal::checked_value(*this); }
  constexpr Ref operator*() const& requires(!kOwnsValue) { return value(); }
  constexpr std::add_pointer_t<Ref> operator->() const requires(!kOwnsValue) { return __builtin_addressof(value()); }
  // clang-format on

  // The value, or `fallback` if there is none. The result is a copy even where T is a reference.
  template <internal::FallbackFor<Copy> U = Copy>
  [[nodiscard]] constexpr Copy value_or(U&& fallback) const& {
    if (ok()) return value();
    return static_cast<Copy>(std::forward<U>(fallback));
  }
  template <internal::FallbackFor<Copy> U = Copy>
  [[nodiscard]] constexpr Copy value_or(U&& fallback) && {
    if (ok()) return std::move(*this).value();
    return static_cast<Copy>(std::forward<U>(fallback));
  }

  // The error. On a success this aborts. A OneOf is always returned by value, and so is the error of a
  // temporary.
  constexpr const E& error() const& UPSHOT_INTERNAL_BORROWS
    requires(!kOneOf)
  {
    return internal::checked_error(*this);
  }
  constexpr E error() const&
    requires kOneOf
  {
    return internal::checked_error(*this);
  }
  constexpr E error() && { return internal::checked_error(std::move(*this)); }
  constexpr E error() const&& { return error(); }

  // The error as a Status, or OK for a success. An open Result in a variable gives a reference to its own
  // Status.
  [[nodiscard]] const Status& status(Here /*origin*/ = {}) const& noexcept UPSHOT_INTERNAL_BORROWS
    requires kOpen
  {
    return held_.status;
  }
  // A closed Result makes a new Status, whose origin is this call.
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) const& noexcept
    requires(!kOpen)
  {
    return internal::status_of(*this, origin);
  }
  // A temporary gives a Status of its own.
  Status status(Here origin = Here::current()) && noexcept;
  Status status(Here origin = Here::current()) const&& noexcept;

  // The code of the error, or Code::Ok.
  [[nodiscard]] constexpr Code code() const noexcept;

  // The next six members extend the error as those of Status do, and pass a value on unchanged. A typed
  // error or a OneOf first becomes a Status, so each returns an open Result.

  // Puts a clause before the message.
  template <class... Args>
  Result<T> context(const Format<Args...>& format, const Args&... args) &&;
  template <class... Args>
  Result<T> context(const Format<Args...>& format, const Args&... args) const&;

  // Adds a detail.
  template <internal::TypedErrorRef D>
  Result<T> attach(D&& detail, Here at = Here::current()) && {
    return extend(std::move(*this), at, [&](const Status& e) { return e.attach(std::forward<D>(detail)); });
  }
  template <internal::TypedErrorRef D>
  Result<T> attach(D&& detail, Here at = Here::current()) const& {
    return extend(*this, at, [&](const Status& e) { return e.attach(std::forward<D>(detail)); });
  }

  // Puts the error over an older one.
  Result<T> caused_by(const Status& cause, Here at = Here::current()) && {
    return extend(std::move(*this), at, [&](const Status& e) { return e.caused_by(cause); });
  }
  Result<T> caused_by(const Status& cause, Here at = Here::current()) const& {
    return extend(*this, at, [&](const Status& e) { return e.caused_by(cause); });
  }

  // Gives the error another code.
  Result<T> with_code(Code code, Here at = Here::current()) && {
    return extend(std::move(*this), at, [&](const Status& e) { return e.with_code(code); });
  }
  Result<T> with_code(Code code, Here at = Here::current()) const& {
    return extend(*this, at, [&](const Status& e) { return e.with_code(code); });
  }

  // Gives the error another origin.
  Result<T> with_origin(const Location& origin) && {
    return extend(std::move(*this), {}, [&](const Status& e) { return e.with_origin(origin); });
  }
  Result<T> with_origin(const Location& origin) const& {
    return extend(*this, {}, [&](const Status& e) { return e.with_origin(origin); });
  }

  // Adds a place to the return trace, which by default is this call. `hop` may also be a Location.
  template <std::convertible_to<Location> Place = Here>
  Result<T> with_hop(const Place& hop = Here::current(), Here at = Here::current()) && {
    return extend(std::move(*this), at, [&](const Status& e) { return e.with_hop(hop); });
  }
  template <std::convertible_to<Location> Place = Here>
  Result<T> with_hop(const Place& hop = Here::current(), Here at = Here::current()) const& {
    return extend(*this, at, [&](const Status& e) { return e.with_hop(hop); });
  }

  // The next four members call f as std::invoke does, so f may be a pointer to a member.

  // On a success, returns f(value), which is a Result or a Status. The type of the error grows to hold both
  // this Result's errors and those of f.
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) &;
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) const&;
  template <class F>
  constexpr auto and_then(F&& f, Here at = Here::current()) &&;

  // On a success, makes f(value) the new value. That need not be movable, and if f returns a reference, the
  // object is copied. An f that can fail does not compile here: give it to and_then().
  template <class F>
  constexpr auto transform(F&& f) &;
  template <class F>
  constexpr auto transform(F&& f) const&;
  template <class F>
  constexpr auto transform(F&& f) &&;

  // On a failure, f(error) gives what takes this Result's place: a Result, a value or an error.
  template <class F>
  constexpr auto or_else(F&& f, Here at = Here::current()) const&;
  template <class F>
  constexpr auto or_else(F&& f, Here at = Here::current()) &&;

  // On a failure, makes f(error) the new error.
  template <class F>
  constexpr auto transform_error(F&& f, Here at = Here::current()) const&;
  template <class F>
  constexpr auto transform_error(F&& f, Here at = Here::current()) &&;

  // Discards the outcome on purpose, in a way that a search of the code finds.
  constexpr void ignore() const noexcept { static_cast<void>(ok()); }

  // Compares with another Result, a value, an error or Ok().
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

  // The open Result with the value of `self`, or with change(its error).
  template <class Self, class F>
  static Result<T> extend(Self&& self, const Location& origin, F change);

  internal::Storage<internal::Boxed<T>, E> held_;
};

template <class T, class E>
constexpr auto swap(Result<T, E>& a, Result<T, E>& b) noexcept(noexcept(a.swap(b))) -> decltype(a.swap(b)) {
  a.swap(b);
}

// A Result of a printable value prints as %v prints that value, as "OK" for void, or as its error's
// to_string().
template <internal::PrintableResult R>
std::ostream& operator<<(std::ostream& out, const R& result);
template <class Sink, internal::PrintableResult R>
void AbslStringify(Sink& sink, const R& result);

// Result(x) deduces a Result of x's type, unless x is an error.
template <class T>
  requires(!internal::NeverAValue<T>)
Result(T) -> Result<T>;

}  // namespace upshot

#include "upshot/internal/result/members.h"

#pragma pop_macro("Status")
