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
#include <iosfwd>
#include <optional>
#include <source_location>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "upshot/internal/spec_check.h"

#include "upshot/code.h"
#include "upshot/error_spec.h"
#include "upshot/format.h"
#include "upshot/internal/detail_type.h"
#include "upshot/internal/error_kinds.h"
#include "upshot/internal/joiner.h"
#include "upshot/internal/make.h"
#include "upshot/location.h"
#include "upshot/stack_trace.h"

namespace upshot {

// Success. It has its own type, so that returning it where a value is needed does not compile.
struct Ok {
  explicit constexpr Ok() noexcept = default;
};

class [[nodiscard]] Status {
 public:
  constexpr Status() noexcept = default;
  constexpr Status(Ok) noexcept {}

  // An error whose code is known at run time. Ok gives Internal, and a number outside Code gives Unknown.
  template <class... Args>
  [[nodiscard]] UPSHOT_INTERNAL_INLINE Status(Code code, internal::Format<Args...> format,
                                              const Args&... args) noexcept
      : rep_(internal::make_error<Args...>(code, format, args...)) {}

  // From a typed error or a OneOf.
  template <internal::ClosedErrorRef E, bool = internal::CheckTypedError<internal::ToCheck<E>>::kValid>
  [[nodiscard]] UPSHOT_INTERNAL_INLINE Status(
      E&& error, std::source_location origin = std::source_location::current()) noexcept
      : rep_(internal::make_typed(std::forward<E>(error), origin)) {}

  // An error that was moved from is still an error.
  constexpr Status(Status&& other) noexcept : rep_(other.take()) {}
  constexpr Status(const Status& other) noexcept : rep_(other.share()) {}
  constexpr Status& operator=(Status&& other) noexcept { return reset(other.take()); }
  constexpr Status& operator=(const Status& other) noexcept { return reset(other.share()); }
  UPSHOT_INTERNAL_INLINE constexpr ~Status() {
    if (internal::is_node(rep_)) internal::release(rep_);
  }

  [[nodiscard]] constexpr bool ok() const noexcept { return rep_ == 0; }
  [[nodiscard]] constexpr Code code() const noexcept { return internal::code_of(rep_); }

  // Reading. The text is built on each call.

  // Contexts, outermost first, then the error's own text: "loading a.npy: no tensor x".
  [[nodiscard]] UPSHOT_INTERNAL_API std::string message() const noexcept;
  // "NotFoundError: " + message(), then "; caused by " + the same for its cause. Success is "OK".
  [[nodiscard]] UPSHOT_INTERNAL_API std::string to_string() const noexcept;
  // Everything, for people, on several lines that each end in a newline. Control characters are escaped.
  [[nodiscard]] UPSHOT_INTERNAL_API std::string report() const noexcept;

  // Where the error was created, and the macros that it passed since, innermost first.
  [[nodiscard]] UPSHOT_INTERNAL_API Location origin() const noexcept;
  [[nodiscard]] UPSHOT_INTERNAL_API std::vector<Location> return_trace() const;
  // Empty unless one was captured.
  [[nodiscard]] UPSHOT_INTERNAL_API StackTrace stack_trace() const noexcept;

  // The error that this one was caused by, or OK; and the last in that chain, which may be this one.
  UPSHOT_INTERNAL_API Status cause() const noexcept;
  UPSHOT_INTERNAL_API Status root_cause() const noexcept;
  // The failures that were joined. Any other error lists itself, and success nothing.
  [[nodiscard]] UPSHOT_INTERNAL_API std::vector<Status> errors() const;

  // Finds the typed error; else the detail attached last; else one in a joined error. Never one in a cause.
  template <internal::TypedError E>
  [[nodiscard]] bool is() const noexcept {
    std::optional<E> parsed;
    return internal::find_detail(rep_, internal::Search::kAny, parsed) != nullptr;
  }
  template <internal::TypedError E>
  [[nodiscard]] std::optional<E> as() const {
    std::optional<E> parsed;
    const E* const found = internal::find_detail(rep_, internal::Search::kBest, parsed);
    if (found != nullptr && !parsed) parsed.emplace(*found);
    return parsed;
  }

  // Extending. Each returns the changed error, and OK for OK.

  // Puts a clause before the message.
  template <class... Args>
  UPSHOT_INTERNAL_INLINE Status context(internal::Format<Args...> format, const Args&... args) && noexcept {
    return adopt(ok() ? 0 : internal::make_context<Args...>(take(), format, args...));
  }
  template <class... Args>
  Status context(internal::Format<Args...> format, const Args&... args) const& noexcept {
    return Status(*this).context(format, args...);
  }

  // Adds any struct with a `spec`, and leaves the code and the message alone.
  template <internal::TypedErrorRef E>
  Status attach(E&& detail) const noexcept {
    using Detail = std::remove_cvref_t<E>;
    return adopt(
        internal::new_detail(share(), internal::kDetailType<Detail>, &detail, internal::kMovable<E>));
  }

  // Puts this error over an older one, whose Request it inherits. code(), is(), as() and match() see only
  // this one. A second cause is joined to the first.
  UPSHOT_INTERNAL_API Status caused_by(const Status& cause) const noexcept;

  // Captures the native stack now, unless the error has one.
  UPSHOT_INTERNAL_INLINE Status with_stack_trace() const noexcept {
    return adopt(internal::add_stack(share()));
  }

  // A copy in which every argument and typed field reads "<redacted>", except those wrapped in safe().
  // Codes, literals, locations and the Request stay.
  UPSHOT_INTERNAL_API Status redacted() const noexcept;

  // A copy that refers to nothing in the code that made it, and so may outlive dlclose. Named details
  // stay, and unnamed ones leave their message.
  UPSHOT_INTERNAL_API Status detached() const noexcept;

  // Becomes `other` if this is OK, so that the first error wins.
  constexpr void update(Status other) noexcept {
    if (ok()) rep_ = other.take();
  }

  // A discard that can be searched for.
  constexpr void ignore() const noexcept {}

  // By code, message, details in any order, joined errors and cause; never by location or trace.
  friend bool operator==(const Status& a, const Status& b) { return a.rep_ == b.rep_ || a.equals(b); }

  // These print to_string().
  friend std::ostream& operator<<(std::ostream& out, const Status& status) { return status.stream(out); }
  friend void AbslStringify(auto& sink, const Status& status) { sink.Append(status.to_string()); }

 private:
  friend internal::StatusAccess;
  friend std::hash<Status>;

  static constexpr Status adopt(internal::Rep rep) noexcept {
    Status status;
    status.rep_ = rep;
    return status;
  }
  constexpr internal::Rep take() noexcept { return std::exchange(rep_, ok() ? 0 : internal::kMovedFrom); }
  constexpr internal::Rep share() const noexcept {
    if (internal::is_node(rep_)) internal::retain(rep_);
    return rep_;
  }
  constexpr Status& reset(internal::Rep rep) noexcept {
    adopt(std::exchange(rep_, rep)).ignore();
    return *this;
  }
  UPSHOT_INTERNAL_API bool equals(const Status& other) const;
  UPSHOT_INTERNAL_API std::size_t hash() const noexcept;
  UPSHOT_INTERNAL_API std::ostream& stream(std::ostream& out) const;

  internal::Rep rep_ = 0;  // internal/node.h explains it.
};

// A factory for each code, called as upshot::NotFound(format, args...); format.h has the syntax. Numbers
// and strings are copied into the error, and no text is built until someone reads it.
#define UPSHOT_INTERNAL_FACTORY(name)                                                \
  template <class... Args>                                                           \
  [[nodiscard]] UPSHOT_INTERNAL_INLINE Status name(internal::Format<Args...> format, \
                                                   const Args&... args) noexcept {   \
    static_assert((sizeof(internal::CheckPrintable<Args>) + ... + 1) > 0);           \
    return Status(Code::name, format, args...);                                      \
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
// Its code is the one that they share, else Unknown. With one failure it is that failure, and with none
// OK. A join inside a join is flattened, unless it has gained a context, detail or cause of its own.
template <class... Parts>
Status join(const Parts&... parts) noexcept {
  internal::Joiner joiner;
  (joiner.add(parts), ...);
  return joiner.finish();
}

}  // namespace upshot

template <>
struct std::hash<upshot::Status> {
  std::size_t operator()(const upshot::Status& status) const noexcept { return status.hash(); }
};

#pragma pop_macro("Status")
