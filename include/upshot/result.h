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

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/status.h"

#include "upshot/one_of.h"

#include "upshot/internal/result/conversions.h"

#include "upshot/internal/result/combinators.h"
#include "upshot/internal/result/equality.h"

namespace upshot {

template <class T, class E /* = Status */>
class [[nodiscard]] Result {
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

  // From a value. A reference never binds to a temporary.
  template <class U = std::conditional_t<kVoid, internal::Unit, Value>,
            std::enable_if_t<internal::BecomesValue<U, T, E>::value, int> = 0>
  constexpr explicit(!std::is_convertible_v<U, T>) Result(U&& value)
      : held_(std::in_place, internal::as_value<T>(std::forward<U>(value))) {}

  template <class... Args>
    requires std::is_constructible_v<internal::Boxed<T>, Args...> &&
             (!std::is_reference_v<T> || (internal::Initialises<Args, T> && ...))
  constexpr explicit Result(std::in_place_t, Args&&... args)
      : held_(std::in_place, std::forward<Args>(args)...) {}

  // From an error. Where a value is needed, an OK Status becomes an Internal error that says so.
  template <class G, bool = internal::CheckTypedError<internal::ToCheck<G>>::kValid>
    requires internal::Widens<std::remove_cvref_t<G>, E>
  UPSHOT_INTERNAL_INLINE constexpr Result(G&& error, Here origin = Here::current())
      : held_(internal::Failed{}, never_ok(std::forward<G>(error), origin), origin) {}

  // An object that converts to a Status, such as a status builder, is an error too. It is a value only if it
  // is a T, or converts to every type.
  template <class Builder>
    requires internal::OpenError<E> && internal::GivesStatus<Builder, T, E>
  UPSHOT_INTERNAL_INLINE Result(Builder&& error, Here origin = Here::current())
      : Result(internal::to_open(std::forward<Builder>(error)), origin) {}

  // From a Result whose value converts to T, and whose error widens to E.
  template <internal::OtherResult<T, E> R>
    requires internal::Widens<internal::ErrorOf<R>, E>
  UPSHOT_INTERNAL_INLINE constexpr Result(R&& other, Here origin = Here::current())
      : held_(other.ok()
                  ? internal::convert_value<T, E>(std::forward<R>(other))
                  : Storage(internal::Failed{}, internal::unchecked_error(std::forward<R>(other)), origin)) {}

  // clang-format off
  template <class G, class NotInTheSet = internal::Lacking<std::remove_cvref_t<G>, E>> requires internal::Narrows<std::remove_cvref_t<G>, E>
  Result(G&&) = delete;  // This error is not in the closed set, and a set never narrows: add it, or handle it.
  template <internal::OtherResult<T, E> R, class NotInTheSet = internal::Lacking<internal::ErrorOf<R>, E>> requires internal::Narrows<internal::ErrorOf<R>, E>
  Result(R&&) = delete;  // A closed set never narrows: add the missing cases, or recover() from them.
  // clang-format on

  // Result<void> and Status convert both ways.
  template <internal::OpenError S>
    requires kVoid
  operator S() const& noexcept {
    return status({});
  }

  [[nodiscard]] constexpr bool ok() const noexcept { return held_.ok(); }
  [[nodiscard]] constexpr bool has_value() const noexcept { return ok(); }
  // Result<bool> has none, since `if (result)` would read as a test of the value.
  constexpr explicit operator bool() const noexcept
    requires(!std::is_same_v<std::remove_cvref_t<T>, bool>)
  {
    return ok();
  }

  // On an error these print its report and abort, in every build mode. A temporary gives its value by
  // value, so `for (auto x : *f())` is safe.
  constexpr Ref value() & { return checked(*this); }
  constexpr ConstRef value() const& { return checked(*this); }
  constexpr Value value() && { return checked(std::move(*this)); }
  constexpr Value value() const&& { return checked(*this); }
  constexpr Ref operator*() & { return checked(*this); }
  constexpr ConstRef operator*() const& { return checked(*this); }
  constexpr Value operator*() && { return checked(std::move(*this)); }
  constexpr Value operator*() const&& { return checked(*this); }
  constexpr std::add_pointer_t<Ref> operator->() { return __builtin_addressof(value()); }
  constexpr std::add_pointer_t<ConstRef> operator->() const { return __builtin_addressof(value()); }

  // By value, also where T is a reference.
  template <class U = std::remove_cvref_t<T>>
    requires std::is_convertible_v<U, std::remove_cvref_t<T>>
  [[nodiscard]] constexpr std::remove_cvref_t<T> value_or(U&& fallback) const& {
    if (ok()) return internal::unchecked_value(*this);
    return static_cast<std::remove_cvref_t<T>>(std::forward<U>(fallback));
  }
  template <class U = std::remove_cvref_t<T>>
    requires std::is_convertible_v<U, std::remove_cvref_t<T>>
  [[nodiscard]] constexpr std::remove_cvref_t<T> value_or(U&& fallback) && {
    if (ok()) return internal::unchecked_value(std::move(*this));
    return static_cast<std::remove_cvref_t<T>>(std::forward<U>(fallback));
  }

  // Aborts on a success. A OneOf is always returned by value.
  constexpr std::conditional_t<internal::kIsSet<E>, E, const E&> error() const& {
    return checked_error(*this);
  }
  constexpr E error() && { return checked_error(std::move(*this)); }
  constexpr E error() const&& { return checked_error(*this); }

  // These are always safe: OK for a success.
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) const& noexcept {
    return ok() ? Status() : internal::widen<Status>(internal::unchecked_error(*this), origin);
  }
  UPSHOT_INTERNAL_INLINE Status status(Here origin = Here::current()) && noexcept {
    return ok() ? Status() : internal::widen<Status>(internal::unchecked_error(std::move(*this)), origin);
  }
  [[nodiscard]] constexpr Code code() const noexcept {
    if (ok()) return Code::Ok;
    if constexpr (internal::TypedError<E>) {
      return E::spec.code;
    } else {
      return internal::unchecked_error(*this).code();
    }
  }

  // As Status::context. A typed error or a OneOf becomes a Status here.
  template <class... Args>
  UPSHOT_INTERNAL_INLINE Result<T> context(Format<Args...> format, const Args&... args) && {
    if (ok()) return internal::succeed<Result<T>>(std::move(*this));
    return internal::fail<Result<T>>(std::move(*this).status_at(format.where).context(format, args...), {});
  }
  template <class... Args>
  UPSHOT_INTERNAL_INLINE Result<T> context(Format<Args...> format, const Args&... args) const& {
    static_assert(std::is_copy_constructible_v<Storage>,
                  "context() would copy this value: std::move the Result");
    return Result(*this).context(format, args...);
  }

  // f(value) returns a Result or a Status. The error type grows to hold both errors.
  constexpr auto and_then(auto&& f, Here at = Here::current()) & { return internal::and_then(*this, f, at); }
  constexpr auto and_then(auto&& f, Here at = Here::current()) const& {
    return internal::and_then(*this, f, at);
  }
  constexpr auto and_then(auto&& f, Here at = Here::current()) && {
    return internal::and_then(std::move(*this), f, at);
  }

  // f(value) returns the new value.
  constexpr auto transform(auto&& f) & { return internal::transform(*this, f, {}); }
  constexpr auto transform(auto&& f) const& { return internal::transform(*this, f, {}); }
  constexpr auto transform(auto&& f) && { return internal::transform(std::move(*this), f, {}); }

  // f(error) returns a Result to take this one's place.
  constexpr auto or_else(auto&& f, Here at = Here::current()) const& {
    return internal::or_else(*this, f, at);
  }
  constexpr auto or_else(auto&& f, Here at = Here::current()) && {
    return internal::or_else(std::move(*this), f, at);
  }

  // f(error) returns the new error.
  constexpr auto transform_error(auto&& f, Here at = Here::current()) const& {
    return internal::transform_error(*this, f, at);
  }
  constexpr auto transform_error(auto&& f, Here at = Here::current()) && {
    return internal::transform_error(std::move(*this), f, at);
  }

  // Discards the outcome on purpose, in a way that a search of the code finds.
  constexpr void ignore() const noexcept {}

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

  template <class G>
  UPSHOT_INTERNAL_INLINE static constexpr decltype(auto) never_ok(G&& error, [[maybe_unused]] Here origin) {
    if constexpr (internal::OpenError<std::remove_cvref_t<G>> && !kVoid) {
      return internal::as_error(std::forward<G>(error), origin);
    } else {
      return std::forward<G>(error);
    }
  }

  UPSHOT_INTERNAL_INLINE Status status_at(const Location& origin) && noexcept {
    if constexpr (internal::OpenError<E>) {
      return internal::unchecked_error(std::move(*this));
    } else {
      return internal::StatusAccess::adopt(
          internal::make_typed(internal::unchecked_error(std::move(*this)), origin));
    }
  }

  template <class Self>
  static constexpr decltype(auto) checked(Self&& self) {
    if (!self.ok()) internal::die_reading_value(self);
    return internal::unchecked_value(std::forward<Self>(self));
  }

  template <class Self>
  static constexpr decltype(auto) checked_error(Self&& self) {
    if (self.ok()) internal::die("read the error of a Result that holds a value", Status());
    return internal::unchecked_error(std::forward<Self>(self));
  }

  Storage held_;
};

template <class T>
  requires(!internal::NeverAValue<T>)
Result(T) -> Result<T>;

}  // namespace upshot

#pragma pop_macro("Status")
