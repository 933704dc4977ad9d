// The longer members of Result. result.h includes this at its end.
#pragma once

#include "upshot/internal/result/combinators.h"

namespace upshot {

template <class T, class E>
UPSHOT_INTERNAL_INLINE Status Result<T, E>::status(Here origin) && noexcept {
  return internal::status_of(std::move(*this), origin);
}
template <class T, class E>
UPSHOT_INTERNAL_INLINE Status Result<T, E>::status(Here origin) const&& noexcept {
  return status(origin);
}

template <class T, class E>
constexpr Code Result<T, E>::code() const noexcept {
  if (ok()) return Code::Ok;
  if constexpr (internal::TypedError<E>) {
    return E::spec.code;
  } else {
    return internal::unchecked_error(*this).code();
  }
}

template <class T, class E>
template <class Self, class F>
UPSHOT_INTERNAL_INLINE Result<T> Result<T, E>::extend(Self&& self, const Location& origin, F change) {
  static_assert(std::is_constructible_v<Result, Self>, "this would copy the value: std::move the Result");
  if (UPSHOT_INTERNAL_IS_OK(self)) return internal::succeed<Result<T>>(std::forward<Self>(self));
  Status error = change(internal::open_error(std::forward<Self>(self), origin));
  return internal::Inside::make<Result<T>>(internal::Adopted{internal::StatusAccess::take_error(error)});
}

// This overload is the usual way to add a context, so it moves the error along. extend() would share it.
template <class T, class E>
template <class... Args>
UPSHOT_INTERNAL_INLINE Result<T> Result<T, E>::context(const Format<Args...>& format,
                                                       const Args&... args) && {
  if (UPSHOT_INTERNAL_IS_OK(*this)) return internal::succeed<Result<T>>(std::move(*this));
  return internal::fail<Result<T>>(
      internal::open_error(std::move(*this), format.where).context(format, args...), {});
}
template <class T, class E>
template <class... Args>
UPSHOT_INTERNAL_INLINE Result<T> Result<T, E>::context(const Format<Args...>& format,
                                                       const Args&... args) const& {
  return extend(*this, format.where, [&](const Status& e) { return e.context(format, args...); });
}

template <class T, class E>
template <class F>
constexpr auto Result<T, E>::and_then(F&& f, Here at) & {
  return internal::and_then(*this, std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::and_then(F&& f, Here at) const& {
  return internal::and_then(*this, std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::and_then(F&& f, Here at) && {
  return internal::and_then(std::move(*this), std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::transform(F&& f) & {
  return internal::transform(*this, std::forward<F>(f), {});
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::transform(F&& f) const& {
  return internal::transform(*this, std::forward<F>(f), {});
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::transform(F&& f) && {
  return internal::transform(std::move(*this), std::forward<F>(f), {});
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::or_else(F&& f, Here at) const& {
  return internal::or_else(*this, std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::or_else(F&& f, Here at) && {
  return internal::or_else(std::move(*this), std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::transform_error(F&& f, Here at) const& {
  return internal::transform_error(*this, std::forward<F>(f), at);
}
template <class T, class E>
template <class F>
constexpr auto Result<T, E>::transform_error(F&& f, Here at) && {
  return internal::transform_error(std::move(*this), std::forward<F>(f), at);
}

template <internal::PrintableResult R>
std::ostream& operator<<(std::ostream& out, const R& result) {
  return internal::stream_text(out, internal::text_of_result(result));
}
template <class Sink, internal::PrintableResult R>
void AbslStringify(Sink& sink, const R& result) {
  sink.Append(internal::text_of_result(result));
}

}  // namespace upshot
