// Errors going out as exceptions.
#ifdef __cpp_exceptions

#include "interop/exception.h"

#include <new>
#include <tuple>

#include "record/build.h"
#include "record/marks.h"
#include "record/stack.h"

namespace upshot {

// The classes that are really thrown.
template <class... Bases>
struct Thrown final : Bases... {
  explicit Thrown(internal::Rep error) noexcept : Exception(internal::StatusAccess::adopt(error)) {}
};

namespace internal::v2 {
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

// Only the error's own Request counts. A Request on one member of a join says nothing about the other
// members.
bool fails_a_request(View error) noexcept { return error.code() != Code::Fatal && error.has_own_request(); }

Request own_request(const Status& error) {
  return copy_of_detail<Request>(StatusAccess::rep(error), Search::kOwn).value_or(Request{});
}

UPSHOT_INTERNAL_INLINE Rep ready_to_throw(Rep error, const void* caller) noexcept {
  if (error == 0) error = error_for_ok_status("", 0, "");
  return View(error).has_stack() ? error : with_stack(error, caller);
}

[[noreturn]] UPSHOT_INTERNAL_INLINE void throw_from(Rep error, const void* caller) {
  error = ready_to_throw(error, caller);
  throw_as_class(error, fails_a_request(View(error)));
}

[[noreturn]] UPSHOT_INTERNAL_NOINLINE void throw_for(const Status& status, const void* caller) {
  throw_from(StatusAccess::share(status), caller);
}

// With libc++ or MinGW, even an empty runtime_error allocates, but a copy never does. So each Exception
// starts as a copy of this one, which is made while the library loads and is never destroyed.
const std::runtime_error& without_text() noexcept {
  alignas(std::runtime_error) static char room[sizeof(std::runtime_error)];
  static const auto& error = *::new (room) std::runtime_error("");
  return error;
}
[[maybe_unused]] const std::runtime_error& made_while_loading = without_text();

[[noreturn]] void report_and_abort() {
  const std::exception_ptr exception = std::current_exception();
  if (exception == nullptr) die("std::terminate was called", Status());
  // With no handler nothing was unwound, so this stack still shows where a foreign exception was thrown.
  die("uncaught exception", from_exception(exception, {}).with_stack_trace());
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE void throw_rep(Rep error) { throw_from(error, UPSHOT_INTERNAL_CALLER); }

UPSHOT_INTERNAL_NOINLINE Carrier carry_error(Rep error) noexcept {
  return {Thrown<Exception>(ready_to_throw(error, UPSHOT_INTERNAL_CALLER))};
}

UPSHOT_INTERNAL_NOINLINE void make_exception(const Status& error, std::exception_ptr& exception) noexcept {
  try {
    throw_for(error, UPSHOT_INTERNAL_CALLER);
  } catch (const Exception&) {
    exception = std::current_exception();
  }
}

}  // namespace internal::v2

// This constructor runs for a user's class that derives from one of Upshot's exceptions. Such an object was
// given no error, but must not read as success.
Exception::Exception() noexcept
    : std::runtime_error(internal::without_text()),
      status_(internal::StatusAccess::adopt(internal::bare_error(Code::Internal))) {}

Exception::Exception(const Status& status) noexcept
    : std::runtime_error(internal::without_text()), status_(status) {
  internal::attempt([&] {
    std::string text = status.to_string();
    if (text.empty()) return;
    if (const Location origin = status.origin(); origin.line() != 0)
      text += upshot::format(" (%s:%d)", origin.file(), origin.line());
    internal::escape_zero_bytes(text);
    std::runtime_error::operator=(std::runtime_error(text));
  });
}

// The text is empty if there was no memory for it.
const char* Exception::what() const noexcept {
  const char* const text = std::runtime_error::what();
  return *text != 0 ? text : internal::facts(code()).name;
}

std::uint64_t RequestException::request_id() const { return internal::own_request(status()).id; }

RequestErrorCode RequestException::error_code() const { return internal::own_request(status()).error_code; }

UPSHOT_INTERNAL_NOINLINE void rethrow_original(const Status& error) {
  using namespace internal;
  note_reading(error);
  if (const void* const original = View(error).foreign(kOriginalException)) {
    std::rethrow_exception(*static_cast<const std::exception_ptr*>(original));
  }
  throw_for(error, UPSHOT_INTERNAL_CALLER);
}

void install_terminate_handler() noexcept { std::set_terminate(internal::report_and_abort); }

}  // namespace upshot

#endif
