// Status is success, or an error with a code, a message, typed details, a cause and traces.
//
//   upshot::Status check(const Model& model, const std::string& name) {
//     if (!model.has(name)) return upshot::NotFound("no tensor %s", name);
//     return upshot::Ok();
//   }
//
// A Status is one word. Copies allocate nothing and are independent values, so different threads may use
// them. Any number of threads may also call the const members of one Status. Creating or extending an error
// never throws: without memory, the error keeps its code and has less detail.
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
  // Both of these are success.
  constexpr Status() noexcept = default;
  constexpr Status(Ok) noexcept {}

  // Makes an error whose code is known only at run time. Ok gives Internal, and a number that is not a Code
  // gives Unknown. For any other error, call one of the factories below the class.
  template <class... Args>
  [[nodiscard]] UPSHOT_INTERNAL_HIDDEN Status(Code code, const Format<Args...>& format,
                                              const Args&... args) noexcept;

  // Makes an error from a typed error (see error_spec.h) or a OneOf.
  template <internal::ClosedErrorRef E, bool = internal::CheckTypedError<internal::ToCheck<E>>::kValid>
  [[nodiscard]] Status(E&& error, std::source_location origin = std::source_location::current()) noexcept;

  // Copying and moving allocate nothing. An error that was moved from is still an error.
  constexpr Status(Status&& other) noexcept : rep_(other.take()) {}
  constexpr Status(const Status& other) noexcept : rep_(other.share()) {}
  constexpr Status& operator=(Status&& other) noexcept { return reset(other.take()); }
  constexpr Status& operator=(const Status& other) noexcept { return reset(other.share()); }
  UPSHOT_INTERNAL_AUDITED UPSHOT_INTERNAL_INLINE constexpr ~Status();

  // Whether this is success.
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED constexpr bool ok() const noexcept;
  // The kind of error, or Code::Ok.
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED constexpr Code code() const noexcept;

  // The contexts, outermost first, and then the error's own text: "loading a.npy: no tensor x". The text is
  // built once, and lasts as long as this Status holds this error. A temporary gives a string of its own.
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED const std::string& message() const& noexcept UPSHOT_INTERNAL_BORROWS;
  [[nodiscard]] UPSHOT_INTERNAL_AUDITED std::string message() const&& noexcept;

  // The name of the code and the message, and the same for each cause:
  // "NotFoundError: no model; caused by DataLossError: torn". Success is "OK".
  [[nodiscard]] UPSHOT_INTERNAL_API std::string to_string() const noexcept;

  // Everything about the error, for developers, on several lines that each end in a newline. Control
  // characters are escaped. A cause or a join that several errors share is spelled out once, and later named
  // by its line.
  [[nodiscard]] UPSHOT_INTERNAL_API std::string report() const noexcept;

  // The error for a program's end users: the message, and then each joined error and cause on an indented
  // line, with no newline at the end. It names no places, and shows what a check expected only if the check
  // was given no error. Control characters are escaped. Success gives an empty string.
  [[nodiscard]] UPSHOT_INTERNAL_API std::string summary() const noexcept;

  // A number that is equal for repeats of one fault and differs between faults, to count and group errors by.
  // It comes from the code, the format or type, the origin's file, the cause and the set of joined errors,
  // and never from arguments, contexts or attached details. It stays the same in redacted() and detached()
  // copies, and with another run, compiler or release. Only success gives 0.
  [[nodiscard]] UPSHOT_INTERNAL_API std::uint64_t fingerprint() const noexcept;

  // Where the error was created.
  [[nodiscard]] UPSHOT_INTERNAL_API Location origin() const noexcept;
  // The error's hops, which are the places of the macros that passed it up, innermost first.
  [[nodiscard]] UPSHOT_INTERNAL_VECTOR_API std::vector<Location> return_trace() const;
  // The native stack, which is empty unless one was captured.
  [[nodiscard]] UPSHOT_INTERNAL_API StackTrace stack_trace() const noexcept;

  // The error that this one was caused by, or OK.
  UPSHOT_INTERNAL_API Status cause() const noexcept;
  // The last error in the chain of causes, which is this one if it has no cause.
  UPSHOT_INTERNAL_API Status root_cause() const noexcept;
  // The members of a join. Any other error lists itself, and success lists nothing. Every distinct member is
  // there. Repeats are listed up to 4,194,304, and a last error says how many more were left out.
  [[nodiscard]] UPSHOT_INTERNAL_VECTOR_API std::vector<Status> errors() const;

  // Whether the error holds an E. This looks at the error itself, then at its details from the newest, and
  // then in each member of a join. It never looks in a cause. If E is a OneOf, any of its cases will do.
  template <internal::ClosedError E>
  [[nodiscard]] bool is() const noexcept;
  // A copy of the E that is<E>() finds, or nothing. With a OneOf, match() can then be exhaustive again.
  template <internal::ClosedError E>
  [[nodiscard]] std::optional<E> as() const;

  // The members from here to with_stack_trace() return a changed error, and leave this one as it is. Unless a
  // comment says otherwise, success stays success.

  // Puts a context, which is a clause such as "loading a.npy", before the message.
  template <class... Args>
  Status context(const Format<Args...>& format, const Args&... args) && noexcept;
  template <class... Args>
  Status context(const Format<Args...>& format, const Args&... args) const& noexcept;

  // Adds a detail, which is any struct with a `spec`, and leaves the code and the message alone. A Request
  // replaces the one that the error had.
  template <internal::TypedErrorRef E>
  Status attach(E&& detail) const noexcept;
  void attach(std::string_view) const = delete;  // For a text, call context(), or attach an upshot::Help.

  // Puts this error over an older one. code(), is(), as() and match() see only this one. If this error has no
  // Request, it gets that of `cause`, unless `cause` is Fatal. A second cause is joined to the first.
  UPSHOT_INTERNAL_API Status caused_by(const Status& cause) const noexcept;

  // Adds the failure of a clean-up. This error stays what it is, and its message ends with the text of
  // `other`: "locked (also DataLossError: no rollback)". is(), as() and match() do not see `other`. If only
  // one of the two is an error, that one is returned. If `other` is Fatal, the join of the two is returned.
  UPSHOT_INTERNAL_API Status also(const Status& other) const noexcept;

  // Gives the error another code; Ok gives Internal. A typed error then becomes a detail, so is() and as()
  // find it, but match() does not.
  UPSHOT_INTERNAL_API Status with_code(Code code) const noexcept;

  // Gives the error another origin. The strings of the Location are copied.
  UPSHOT_INTERNAL_API Status with_origin(const Location& origin) const noexcept;

  // Adds a place to the return trace, as a macro of your own should. The strings of a Location are copied.
  UPSHOT_INTERNAL_API Status
  with_hop(std::source_location hop = std::source_location::current()) const noexcept;
  UPSHOT_INTERNAL_API Status with_hop(const Location& hop) const noexcept;

  // Captures the native stack now, unless the error already has one.
  inline Status with_stack_trace() const noexcept;

  // A copy in which every argument and typed field reads "<redacted>", except for those wrapped in safe().
  // Codes, literals, locations and the Request stay. Other typed errors keep only their text, so do not match
  // on the copy.
  UPSHOT_INTERNAL_API Status redacted() const noexcept;

  // A copy that refers to nothing in the code that made the error, and so may outlive dlclose. Named details
  // stay. Of an unnamed one only the message is kept, so the copy then differs from the original.
  UPSHOT_INTERNAL_API Status detached() const noexcept;

  // Becomes `other` if this is OK, so that the first error wins.
  constexpr void update(Status other) noexcept;

  // Exchanges the contents of two Statuses.
  constexpr void swap(Status& other) noexcept { std::swap(rep_, other.rep_); }
  friend constexpr void swap(Status& a, Status& b) noexcept { a.swap(b); }

  // Discards the error on purpose, in a way that a search of the code finds.
  UPSHOT_INTERNAL_AUDITED constexpr void ignore() const noexcept;

  // Two errors are equal if they have the same code, message, details in any order, members in order, and
  // cause. Locations and traces do not count. std::hash agrees with this.
  friend bool operator==(const Status& a, const Status& b) {
    a.ignore(), b.ignore();  // For the audit, comparing two errors counts as reading them.
    return a.rep_ == b.rep_ || a.equals(b);
  }

  // Both of these print to_string().
  friend std::ostream& operator<<(std::ostream& out, const Status& status) { return status.stream(out); }
  friend void AbslStringify(auto& sink, const Status& status) { sink.Append(status.to_string()); }

  // A Status does not convert implicitly to a std::any, in which an error would pass for a value.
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

  Rep rep_ = 0;  // internal/record.h explains this word.
};

// There is a factory for each code, called as upshot::NotFound("no tensor %s", name). format.h has the
// syntax. Numbers and strings are copied into the error, and no text is built until someone reads it.
// clang-format off
template <class... A> [[nodiscard]] Status Cancelled(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Unknown(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status InvalidArgument(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status ExecutionTimeout(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status NotFound(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status AlreadyExists(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status PermissionDenied(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status ResourceExhausted(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status PreconditionNotMet(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Aborted(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status OutOfRange(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Unimplemented(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Internal(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Unavailable(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status DataLoss(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Unauthenticated(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Fatal(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status External(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status InvalidType(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status Legacy(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status DeadlineExceeded(const Format<A...>&, const A&...) noexcept;
template <class... A> [[nodiscard]] Status FailedPrecondition(const Format<A...>&, const A&...) noexcept;
// clang-format on

// Makes one error that keeps every failure among its arguments, which are Statuses, Results, typed errors or
// ranges of those. The code of this join is Fatal if any member's is, else the code that they share, else
// Unknown. With one failure the result is that failure, and with none it is OK. A join inside a join is
// flattened, unless it has gained a context, a detail, a cause or another code.
template <class... Parts>
UPSHOT_INTERNAL_INLINE Status join(const Parts&... parts) noexcept;

// UPSHOT_CHECK_OK, a wrong value() and the terminate handler print a text before they abort. This sends that
// text to `handler` in place of stderr. The handler may end the process in its own way, and if it returns the
// process aborts. If it throws or fails a check itself, the text goes to stderr after all. This returns the
// previous handler, and null restores the default.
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
