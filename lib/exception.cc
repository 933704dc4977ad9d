// Errors going out as exceptions.
#ifdef __cpp_exceptions

#include "upshot/exception.h"

#include <tuple>

#include "attempt.h"
#include "chain.h"
#include "stack_access.h"

namespace upshot {

// The classes that are really thrown.
template <class... Bases>
struct Thrown final : Bases... {
  explicit Thrown(internal::Rep error) noexcept : Exception(internal::StatusAccess::adopt(error)) {}
};

namespace internal {
namespace {

// In the order of their codes, from 1.
using Classes =
    std::tuple<CancelledException, UnknownException, InvalidArgumentException, ExecutionTimeoutException,
               NotFoundException, AlreadyExistsException, PermissionDeniedException,
               ResourceExhaustedException, PreconditionNotMetException, AbortedException, OutOfRangeException,
               UnimplementedException, InternalException, UnavailableException, DataLossException,
               UnauthenticatedException, FatalException, ExternalException, InvalidTypeException>;
static_assert(std::tuple_size_v<Classes> == kCodeCount - 1);

// The unwinder pays for each frame, and again for each frame with a destructor. So all of this is inlined
// into the public function, and the error travels as a plain Rep until the exception owns it.
template <std::size_t I = 0>
[[noreturn]] UPSHOT_INTERNAL_INLINE void throw_as_class(Rep error, bool as_request) {
  using Class = std::tuple_element_t<I, Classes>;
  if constexpr (I + 1 < std::tuple_size_v<Classes>) {
    if (code_of(error) != static_cast<Code>(I + 1)) throw_as_class<I + 1>(error, as_request);
  }
  if (as_request) throw Thrown<Class, RequestException>(error);
  throw Thrown<Class>(error);
}

// By its own Request. One on a member of a join says nothing of the other members, which may be Fatal.
bool fails_a_request(Rep error) noexcept {
  return code_of(error) != Code::Fatal && has_flag(error, kHasRequest);
}

[[noreturn]] UPSHOT_INTERNAL_INLINE void throw_from(Rep error, const void* caller) {
  if (error == 0) error = ok_is_no_error({});
  if (!has_flag(error, kHasStack)) {
    StackTrace trace;
    StackAccess::fill(trace, caller);
    error = StackAccess::store(error, trace);
  }
  throw_as_class(error, fails_a_request(error));
}

[[noreturn]] UPSHOT_INTERNAL_NOINLINE void throw_for(const Status& status, const void* caller) {
  throw_from(StatusAccess::share(status), caller);
}

[[noreturn]] void report_and_abort() {
  const std::exception_ptr exception = std::current_exception();
  if (exception == nullptr) die("std::terminate was called", Status());
  // With no handler nothing was unwound, so this stack still shows where a foreign exception was thrown.
  die("uncaught exception", from_exception(exception, {}).with_stack_trace());
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE void throw_rep(Rep error) { throw_from(error, UPSHOT_INTERNAL_CALLER); }

UPSHOT_INTERNAL_NOINLINE void make_exception(const Status& error, std::exception_ptr& exception) noexcept {
  try {
    throw_for(error, UPSHOT_INTERNAL_CALLER);
  } catch (const Exception&) {
    exception = std::current_exception();
  }
}

}  // namespace internal

// For a class of a user's, derived from one of ours: it has no error, and must not read as success.
Exception::Exception() noexcept
    : std::runtime_error(""), status_(internal::copy_of(static_cast<internal::Rep>(Code::Internal))) {}

Exception::Exception(const Status& status) noexcept : std::runtime_error(""), status_(status) {
  internal::attempt([&] {
    std::string text = status.to_string();
    if (const Location origin = status.origin(); origin.line() != 0)
      text += upshot::format(" (%s:%d)", origin.file(), origin.line());
    std::runtime_error::operator=(std::runtime_error(text));
  });
}

// The text is empty if there was no memory for it.
const char* Exception::what() const noexcept {
  const char* const text = std::runtime_error::what();
  return *text != 0 ? text : internal::facts(code()).name;
}

std::uint64_t RequestException::request_id() const { return status().as<Request>().value_or(Request{}).id; }

RequestErrorCode RequestException::error_code() const {
  return status().as<Request>().value_or(Request{}).error_code;
}

UPSHOT_INTERNAL_NOINLINE void rethrow_original(const Status& error) {
  using namespace internal;
  if (const Node* const node = find_node(rep_of(error), Role::kOriginal)) {
    std::rethrow_exception(*static_cast<const std::exception_ptr*>(object_of(*node)));
  }
  throw_for(error, UPSHOT_INTERNAL_CALLER);
}

void install_terminate_handler() noexcept { std::set_terminate(internal::report_and_abort); }

}  // namespace upshot

#endif
