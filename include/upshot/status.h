// Status is success, or an error with a code, a message, typed details, a cause and traces.
//
//   upshot::Status check(const Model& model, const std::string& name) {
//     if (!model.has(name)) return upshot::NotFound("no tensor %s", name);
//     return upshot::Ok();
//   }
//
// It is one word. Copies allocate nothing and are independent values: any threads may use them, and any
// number of threads may call the const members of one Status. Creating or extending an error never
// throws; without memory, the error keeps its code and has less detail.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "upshot/internal/format/rules.h"

#include "upshot/code.h"
#include "upshot/error_spec.h"
#include "upshot/format.h"
#include "upshot/internal/audit_hooks.h"
#include "upshot/internal/join.h"
#include "upshot/location.h"
#include "upshot/stack_trace.h"

namespace upshot {

// Success. It has its own type, so that returning it where a value is needed does not compile.
struct Ok {
  explicit constexpr Ok() noexcept = default;
};

class [[nodiscard]] UPSHOT_INTERNAL_WARN_UNUSED Status {
 public:
  constexpr Status() noexcept = default;
  constexpr Status(Ok) noexcept {}

  // An error whose code is known at run time. Ok gives Internal, and a number outside Code gives Unknown.
  template <class... Args>
  [[nodiscard]] UPSHOT_INTERNAL_HIDDEN Status(Code code, const Format<Args...>& format,
                                              const Args&... args) noexcept;

  // From a typed error or a OneOf.
  template <internal::ClosedErrorRef E, bool = internal::CheckTypedError<internal::ToCheck<E>>::kValid>
  [[nodiscard]] Status(E&& error, std::source_location origin = std::source_location::current()) noexcept;

  // An error that was moved from is still an error.
  constexpr Status(Status&& other) noexcept : rep_(other.take()) {}
  constexpr Status(const Status& other) noexcept : rep_(other.share()) {}
  constexpr Status& operator=(Status&& other) noexcept { return reset(other.take()); }
  constexpr Status& operator=(const Status& other) noexcept { return reset(other.share()); }
  UPSHOT_INTERNAL_AUDITED UPSHOT_INTERNAL_INLINE constexpr ~Status() {
    if (internal::is_node(rep_)) UPSHOT_INTERNAL_RELEASE(rep_);
  }

  [[nodiscard]] UPSHOT_INTERNAL_AUDITED constexpr bool ok() const noexcept {
    UPSHOT_INTERNAL_HOST_ONLY();
    UPSHOT_INTERNAL_READ(rep_);
    return rep_ == 0;
  }
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED constexpr Code code() const noexcept;

  // Contexts, outermost first, then the error's own text: "loading a.npy: no tensor x". The text is built
  // once, and lasts as long as this Status holds this error. A temporary gives a string of its own.
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED const std::string& message() const& noexcept UPSHOT_INTERNAL_BORROWS;
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED std::string message() const&& noexcept;

  // These three build their text on each call.

  // "NotFoundError: " + message(), then "; caused by " + the same for its cause. Success is "OK".
  [[nodiscard]] UPSHOT_INTERNAL_API std::string to_string() const noexcept;
  // Everything, for people, on several lines that each end in a newline. Control characters are escaped.
  // A cause or a join that several errors share is spelled out once, and then named by its line.
  [[nodiscard]] UPSHOT_INTERNAL_API std::string report() const noexcept;
  // For a program's end users: the message, then each joined error and cause on an indented line, with no
  // newline at the end. It has no places, and a check's hint only if the check was given no error. Control
  // characters are escaped. Success gives nothing.
  [[nodiscard]] UPSHOT_INTERNAL_API std::string summary() const noexcept;

  // A number that is equal for repeats of one fault and differs between faults, to count and group errors by.
  // It comes from the code, the format or type, the origin's file, the cause and the set of joined errors,
  // and never from arguments, contexts or attached details. It stays the same in redacted() and detached()
  // copies, and with another run, compiler or release. Only success gives 0.
  [[nodiscard]] UPSHOT_INTERNAL_API std::uint64_t fingerprint() const noexcept;

  // Where the error was created, and the macros that it passed since, innermost first.
  [[nodiscard]] UPSHOT_INTERNAL_API Location origin() const noexcept;
  [[nodiscard]] UPSHOT_INTERNAL_VECTOR_API std::vector<Location> return_trace() const;
  // Empty unless one was captured.
  [[nodiscard]] UPSHOT_INTERNAL_API StackTrace stack_trace() const noexcept;

  // The error that this one was caused by, or OK; and the last in that chain, which may be this one.
  UPSHOT_INTERNAL_API Status cause() const noexcept;
  UPSHOT_INTERNAL_API Status root_cause() const noexcept;
  // The failures that were joined. Any other error lists itself, and success nothing. Each distinct failure
  // is there. Repeats are listed up to 4,194,304, and a last error says how many more were left out.
  [[nodiscard]] UPSHOT_INTERNAL_VECTOR_API std::vector<Status> errors() const;

  // These look for an E: first the error itself, then the detail that was attached last, then in each joined
  // error. They never look in a cause.
  template <internal::TypedError E>
  [[nodiscard]] bool is() const noexcept;
  template <internal::TypedError E>
  [[nodiscard]] std::optional<E> as() const;

  // Extending. Each returns the changed error, and OK for OK.

  // Puts a clause before the message.
  template <class... Args>
  Status context(const Format<Args...>& format, const Args&... args) && noexcept;
  template <class... Args>
  Status context(const Format<Args...>& format, const Args&... args) const& noexcept;

  // Adds any struct with a `spec`, and leaves the code and the message alone. A Request replaces the one that
  // the error had.
  template <internal::TypedErrorRef E>
  Status attach(E&& detail) const noexcept;

  // Puts this error over an older one. code(), is(), as() and match() see only this one. If this error has no
  // Request, it gets that of `cause`, unless `cause` is Fatal. A second cause is joined to the first.
  UPSHOT_INTERNAL_API Status caused_by(const Status& cause) const noexcept;

  // For a clean-up that fails too. This error stays what it is, and its message ends with the text of
  // `other`: "locked (also DataLossError: no rollback)". is(), as() and match() do not see `other`. If only
  // one of the two is an error, that one is returned. If `other` is Fatal, their join is.
  UPSHOT_INTERNAL_API Status also(const Status& other) const noexcept;

  // The same error under another code; Ok gives Internal. A typed error is then only a detail, which is() and
  // as() find and match() does not.
  UPSHOT_INTERNAL_API Status with_code(Code code) const noexcept;

  // The same error, begun at that place. The strings of a Location are copied.
  UPSHOT_INTERNAL_API Status with_origin(const Location& origin) const noexcept;
  // The same error with one more place in its return trace, for a macro of your own.
  UPSHOT_INTERNAL_API Status
  with_hop(std::source_location hop = std::source_location::current()) const noexcept;
  UPSHOT_INTERNAL_API Status with_hop(const Location& hop) const noexcept;

  // Captures the native stack now, unless the error has one.
  inline Status with_stack_trace() const noexcept;

  // A copy in which every argument and typed field reads "<redacted>", except those wrapped in safe().
  // Codes, literals, locations and the Request stay. Other typed errors keep only their text, so do not match
  // on it.
  UPSHOT_INTERNAL_API Status redacted() const noexcept;

  // A copy that refers to nothing in the code that made it, and so may outlive dlclose. Named details
  // stay. Of an unnamed one only the message is kept, so the copy then differs from the original.
  UPSHOT_INTERNAL_API Status detached() const noexcept;

  // Becomes `other` if this is OK, so that the first error wins.
  constexpr void update(Status other) noexcept;

  constexpr void swap(Status& other) noexcept { std::swap(rep_, other.rep_); }
  friend constexpr void swap(Status& a, Status& b) noexcept { a.swap(b); }

  // Discards the error on purpose, in a way that a search of the code finds.
  UPSHOT_INTERNAL_AUDITED constexpr void ignore() const noexcept { UPSHOT_INTERNAL_READ(rep_); }

  // By code, message, details in any order, joined errors in order, and cause; never by location or trace.
  friend bool operator==(const Status& a, const Status& b) {
    UPSHOT_INTERNAL_READ(a.rep_);
    UPSHOT_INTERNAL_READ(b.rep_);
    return a.rep_ == b.rep_ || a.equals(b);
  }

  // These print to_string().
  friend std::ostream& operator<<(std::ostream& out, const Status& status) { return status.stream(out); }
  friend void AbslStringify(auto& sink, const Status& status) { sink.Append(status.to_string()); }

  UPSHOT_INTERNAL_NO_CONVERSION_TO_ANY;

 private:
  friend internal::StatusAccess;
  friend std::hash<Status>;
  using Rep = internal::Rep;

  static constexpr Status adopt(Rep rep) noexcept;
  constexpr Rep take() noexcept;
  constexpr Rep share() const noexcept;
  UPSHOT_INTERNAL_AUDITED constexpr Status& reset(Rep rep) noexcept;
  UPSHOT_INTERNAL_API bool equals(const Status& other) const;
  UPSHOT_INTERNAL_API std::size_t hash() const noexcept;
  UPSHOT_INTERNAL_API std::ostream& stream(std::ostream& out) const;

  Rep rep_ = 0;  // internal/record.h explains it.
};

// A factory for each code, called as upshot::NotFound(format, args...); format.h has the syntax. Numbers
// and strings are copied into the error, and no text is built until someone reads it.
#define UPSHOT_INTERNAL_FACTORY(name)                                                                     \
  template <class... Args>                                                                                \
  [[nodiscard]] UPSHOT_INTERNAL_HIDDEN UPSHOT_INTERNAL_INLINE Status name(const Format<Args...>& format,  \
                                                                          const Args&... args) noexcept { \
    static_assert((sizeof(internal::CheckPrintable<Args>) + ... + 1) > 0);                                \
    return Status(Code::name, format, args...);                                                           \
  }
UPSHOT_INTERNAL_FACTORY(Cancelled)
UPSHOT_INTERNAL_FACTORY(Unknown)
UPSHOT_INTERNAL_FACTORY(InvalidArgument)
UPSHOT_INTERNAL_FACTORY(ExecutionTimeout)
UPSHOT_INTERNAL_FACTORY(NotFound)
UPSHOT_INTERNAL_FACTORY(AlreadyExists)
UPSHOT_INTERNAL_FACTORY(PermissionDenied)
UPSHOT_INTERNAL_FACTORY(ResourceExhausted)
UPSHOT_INTERNAL_FACTORY(PreconditionNotMet)
UPSHOT_INTERNAL_FACTORY(Aborted)
UPSHOT_INTERNAL_FACTORY(OutOfRange)
UPSHOT_INTERNAL_FACTORY(Unimplemented)
UPSHOT_INTERNAL_FACTORY(Internal)
UPSHOT_INTERNAL_FACTORY(Unavailable)
UPSHOT_INTERNAL_FACTORY(DataLoss)
UPSHOT_INTERNAL_FACTORY(Unauthenticated)
UPSHOT_INTERNAL_FACTORY(Fatal)
UPSHOT_INTERNAL_FACTORY(External)
UPSHOT_INTERNAL_FACTORY(InvalidType)
UPSHOT_INTERNAL_FACTORY(Legacy)
UPSHOT_INTERNAL_FACTORY(DeadlineExceeded)
UPSHOT_INTERNAL_FACTORY(FailedPrecondition)
#undef UPSHOT_INTERNAL_FACTORY

// One error that keeps every failure among Statuses, Results and typed errors, or in a range of them.
// Its code is Fatal if any of theirs is, else the one that they share, else Unknown. With one failure it is
// that failure, and with none OK. A join inside a join is flattened, unless it has gained a context, detail
// or cause of its own.
template <class... Parts>
UPSHOT_INTERNAL_INLINE Status join(const Parts&... parts) noexcept;

// Has `handler` get the last words of UPSHOT_CHECK_OK, a wrong value() or the terminate handler, in place of
// stderr. It may end the process in its own way, and if it returns the process aborts. If it throws or fails
// a check itself, the words go to stderr after all. Returns the handler before it. Null is the default.
UPSHOT_INTERNAL_API auto set_abort_handler(void (*handler)(const Status& error,
                                                           std::string_view text)) noexcept
    -> decltype(handler);

}  // namespace upshot

template <>
struct std::hash<upshot::Status> {
  std::size_t operator()(const upshot::Status& status) const noexcept { return status.hash(); }
};

#include "upshot/internal/status_members.h"

#pragma pop_macro("Status")
