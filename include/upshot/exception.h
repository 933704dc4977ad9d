// Errors as exceptions, and exceptions as errors, for the edges of an API.
//
//   Tensor public_api(const std::string& path) { return upshot::value_or_throw(load(path)); }
//
//   upshot::Result<Json> parse(const std::string& text) {
//     return upshot::catching([&] { return Json::parse(text); });
//   }
//
// Throwing captures a stack trace unless the error has one. An error that is thrown and then caught with
// catching() equals the original.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#ifndef __cpp_exceptions
#error "upshot/exception.h needs exceptions; upshot/upshot.h works without them"
#endif

#include <cstdint>
#include <exception>
#include <source_location>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "upshot/upshot.h"

#include "upshot/internal/flow/exception_arms.h"

namespace upshot {

// The base of Upshot's own exception classes. Copying one never throws. The constructors are protected,
// so that only throw_error() and its relatives make these exceptions and the class always fits the code.
class UPSHOT_INTERNAL_API Exception : public std::runtime_error {
 public:
  const Status& status() const noexcept UPSHOT_INTERNAL_BORROWS { return status_; }
  Code code() const noexcept { return status_.code(); }
  StackTrace stack_trace() const noexcept { return status_.stack_trace(); }

  // The error's to_string(), followed by its origin as " (file:line)", and never the stack trace. A zero byte
  // is written as \x00.
  const char* what() const noexcept override;

  Exception(const Exception&) noexcept = default;
  Exception& operator=(const Exception&) noexcept = default;

 protected:
  Exception() noexcept;
  explicit Exception(const Status& status) noexcept;

 private:
  Status status_;
};

// An error with a Request can be caught as this class as well as the class of its code. A Fatal error cannot,
// because it fails the whole server and not one request.
class UPSHOT_INTERNAL_API RequestException : public virtual Exception {
 public:
  std::uint64_t request_id() const;
  RequestErrorCode error_code() const;

  UPSHOT_INTERNAL_EXCEPTION_MEMBERS(RequestException);
};

// A class for each code.
UPSHOT_INTERNAL_EXCEPTION(CancelledException);
UPSHOT_INTERNAL_EXCEPTION(UnknownException);
UPSHOT_INTERNAL_EXCEPTION(InvalidArgumentException);
UPSHOT_INTERNAL_EXCEPTION(ExecutionTimeoutException);
UPSHOT_INTERNAL_EXCEPTION(NotFoundException);
UPSHOT_INTERNAL_EXCEPTION(AlreadyExistsException);
UPSHOT_INTERNAL_EXCEPTION(PermissionDeniedException);
UPSHOT_INTERNAL_EXCEPTION(ResourceExhaustedException);
UPSHOT_INTERNAL_EXCEPTION(PreconditionNotMetException);
UPSHOT_INTERNAL_EXCEPTION(AbortedException);
UPSHOT_INTERNAL_EXCEPTION(OutOfRangeException);
UPSHOT_INTERNAL_EXCEPTION(UnimplementedException);
UPSHOT_INTERNAL_EXCEPTION(InternalException);
UPSHOT_INTERNAL_EXCEPTION(UnavailableException);
UPSHOT_INTERNAL_EXCEPTION(DataLossException);
UPSHOT_INTERNAL_EXCEPTION(UnauthenticatedException);
UPSHOT_INTERNAL_EXCEPTION(FatalException);
UPSHOT_INTERNAL_EXCEPTION(ExternalException);
UPSHOT_INTERNAL_EXCEPTION(InvalidTypeException);
using LegacyException = UnknownException;
using DeadlineExceededException = ExecutionTimeoutException;
using FailedPreconditionException = PreconditionNotMetException;

}  // namespace upshot

#include "upshot/internal/flow/throw_as.h"

namespace upshot {

// From errors to exceptions. Where an error is needed, an OK Status becomes an Internal error.

// Throws the error as the exception class of its code.
[[noreturn]] UPSHOT_INTERNAL_ALWAYS_INLINE void throw_error(Status error) {
  internal::throw_rep(internal::StatusAccess::take(error));
}

// Throws the error as your own class E, for a library whose users already catch that. The exception is caught
// as E and as each of its bases, and not as an upshot::Exception. E is made from the Status, which has its
// stack trace by then. If E has no such constructor, it is made from the text that Exception::what() would
// have. Either way, catching() and from_exception() give the whole error back, but not from a copy such as
// `throw e` makes. E must be copyable, and not final.
template <class E>
[[noreturn]] UPSHOT_INTERNAL_ALWAYS_INLINE void throw_error(Status error) {
  static_assert(internal::CheckException<E>::kValid);
  internal::throw_rep_as<E>(internal::StatusAccess::take(error));
}

// The exception that throw_error() would throw, for std::promise::set_exception.
[[nodiscard]] UPSHOT_INTERNAL_ALWAYS_INLINE std::exception_ptr to_exception(const Status& error) noexcept {
  std::exception_ptr exception;
  internal::make_exception(error, exception);
  return exception;
}

// Throws the error of `x` if it has one, after adding this call to its return trace. `x` is a Status, a
// Result or a type with an Adapter. If E is given, this throws as throw_error<E>() does.
template <class E = void, class X>
UPSHOT_INTERNAL_ALWAYS_INLINE void throw_if_error(
    const X& x, std::source_location where = std::source_location::current()) {
  static_assert(internal::CheckException<E>::kValid);
  if (internal::failed(x)) [[unlikely]] {
    internal::throw_rep_as<E>(internal::error_with_hop(x, where));
  }
}

// Throws as throw_if_error() does, and otherwise returns the value.
template <class E = void, class X>
UPSHOT_INTERNAL_NO_DANGLING UPSHOT_INTERNAL_ALWAYS_INLINE internal::Kept<X> value_or_throw(
    X&& result, std::source_location where = std::source_location::current()) {
  static_assert(internal::CheckException<E>::kValid);
  upshot::throw_if_error<E>(result, where);
  return internal::value_in(std::forward<X>(result));
}

// From exceptions to errors.

// An exception that Upshot threw gives its Status, and a null pointer gives OK. Any other exception becomes
// an error with the message "<type>: <what>". Its code is InvalidArgument for std::invalid_argument,
// OutOfRange for std::out_of_range, ResourceExhausted for std::bad_alloc, the code of the errno for
// std::system_error, and otherwise Unknown. Nested exceptions become causes.
UPSHOT_INTERNAL_API Status
from_exception(const std::exception_ptr& exception,
               std::source_location origin = std::source_location::current()) noexcept;

// clang-format off
void from_exception(const std::exception&) = delete;  // In the catch block, pass std::current_exception().
// clang-format on

// Calls f, and converts whatever it throws as from_exception() does. Only thread cancellation escapes.
//
// If f returns a T the result is a Result<T>, and for void it is a Status. A Status or a Result passes
// through, but a closed Result becomes open, since an exception may be anything. If the returned T stands for
// a failure, by an Adapter or by converting to a Status, the result is that failure.
template <class F>
internal::Caught<F> catching(F&& f, std::source_location origin = std::source_location::current()) {
  return internal::catch_with(std::forward<F>(f), {}, origin);
}

// These overloads also take arms, for the exceptions of other libraries. An arm is a function that takes one
// type of exception by const reference, and returns the error for it:
//
//   upshot::catching(query, [](const db::Busy&) { return upshot::Unavailable("the database is busy"); })
//
// The arms are tried in order, before the rules above, and never see an exception that Upshot threw. The
// error's origin is this call, and not the arm. If an arm returns OK, the error is Internal.
template <class... Arms>
Status from_exception(const std::exception_ptr& exception, internal::FirstArm<Arms...> first,
                      Arms&&... arms) noexcept {
  return internal::error_for(exception, internal::ExceptionArms{first.arm, internal::erase_arm(arms)...},
                             first.origin);
}
template <class F, class... Arms>
internal::Caught<F> catching(F&& f, internal::FirstArm<Arms...> first, Arms&&... arms) {
  return internal::catch_with(std::forward<F>(f),
                              internal::ExceptionArms{first.arm, internal::erase_arm(arms)...}, first.origin);
}

// If from_exception() or catching() made this error from an exception that is not an upshot::Exception,
// throws that same object again. Any other error is thrown as by throw_error().
[[noreturn]] UPSHOT_INTERNAL_API void rethrow_original(const Status& error);

// After this call, an uncaught exception prints its report before the process aborts.
UPSHOT_INTERNAL_API void install_terminate_handler() noexcept;

}  // namespace upshot

// The checks of ensure.h, throwing instead of returning.
#define UPSHOT_ENFORCE(condition, ...) \
  UPSHOT_INTERNAL_CHECK(UPSHOT_INTERNAL_THROW, condition, #condition, __VA_ARGS__)
#define UPSHOT_ENFORCE_NOT_NULL(pointer, ...) \
  UPSHOT_INTERNAL_NOT_NULL(UPSHOT_INTERNAL_THROW, pointer, #pointer, __VA_ARGS__)
#define UPSHOT_ENFORCE_EQ(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kEqual, a, b, #a " == " #b, __VA_ARGS__)
#define UPSHOT_ENFORCE_NE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kNotEqual, a, b, #a " != " #b, __VA_ARGS__)
#define UPSHOT_ENFORCE_LT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kLess, a, b, #a " < " #b, __VA_ARGS__)
#define UPSHOT_ENFORCE_LE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kLessOrEqual, a, b, #a " <= " #b, __VA_ARGS__)
#define UPSHOT_ENFORCE_GT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kGreater, a, b, #a " > " #b, __VA_ARGS__)
#define UPSHOT_ENFORCE_GE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_THROW, kGreaterOrEqual, a, b, #a " >= " #b, __VA_ARGS__)

#pragma pop_macro("Status")
