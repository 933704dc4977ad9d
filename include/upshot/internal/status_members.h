// The inline members of Status, and StatusAccess, through which the rest of Upshot reaches its Rep. status.h
// includes this at its end.
#pragma once

namespace upshot {

constexpr Status::~Status() {
  if (internal::is_node(rep_)) UPSHOT_INTERNAL_RELEASE(rep_);
}

constexpr Status Status::adopt(internal::Rep rep) noexcept {
  Status status;
  status.rep_ = rep;
  return status;
}

constexpr internal::Rep Status::take() noexcept {
  const internal::Rep rep = rep_;
  if (rep != 0) rep_ = internal::kMovedFrom;
  return rep;
}

constexpr internal::Rep Status::share() const noexcept {
  if (internal::is_node(rep_)) internal::retain(rep_);
  return rep_;
}

constexpr Status& Status::reset(internal::Rep rep) noexcept {
  static_cast<void>(adopt(std::exchange(rep_, rep)));
  return *this;
}

template <class... Args>
UPSHOT_INTERNAL_INLINE Status::Status(Code code, const Format<Args...>& format, const Args&... args) noexcept
    : rep_(internal::make_error<Args...>(code, internal::Source::kProgram, format, args...)) {}

template <internal::ClosedErrorRef E, bool>
UPSHOT_INTERNAL_INLINE Status::Status(E&& error, std::source_location origin) noexcept
    : rep_(internal::make_typed(std::forward<E>(error), origin)) {}

constexpr bool Status::ok() const noexcept {
  UPSHOT_INTERNAL_HOST_ONLY();
  UPSHOT_INTERNAL_READ(rep_);
  return rep_ == 0;
}

constexpr void Status::ignore() const noexcept { UPSHOT_INTERNAL_READ(rep_); }

constexpr Code Status::code() const noexcept {
  UPSHOT_INTERNAL_READ(rep_);
  return internal::code_of(rep_);
}

inline const std::string& Status::message() const& noexcept UPSHOT_INTERNAL_BORROWS {
  UPSHOT_INTERNAL_READ(rep_);
  return internal::kept_message(rep_);
}

inline std::string Status::message() const&& noexcept {
  UPSHOT_INTERNAL_READ(rep_);
  return internal::message_of(rep_);
}

constexpr void Status::update(Status other) noexcept {
  if (rep_ == 0) rep_ = other.take();
  UPSHOT_INTERNAL_READ(other.rep_);
}

template <internal::ClosedError E>
bool Status::is() const noexcept {
  UPSHOT_INTERNAL_READ(rep_);
  if constexpr (internal::kIsSet<E>) {
    return [this]<class... Cases>(const internal::ErrorSet<Cases...>*) {
      return (this->template is<Cases>() || ...);
    }(static_cast<const E*>(nullptr));
  } else {
    std::optional<E> parsed;
    return internal::find_detail(rep_, internal::Search::kAnywhere, parsed) != nullptr;
  }
}

template <internal::ClosedError E>
std::optional<E> Status::as() const {
  UPSHOT_INTERNAL_READ(rep_);
  if constexpr (internal::kIsSet<E>) {
    return internal::copy_of_case(rep_, static_cast<const E*>(nullptr));
  } else {
    return internal::copy_of_detail<E>(rep_, internal::Search::kAnywhere);
  }
}

template <class... Args>
UPSHOT_INTERNAL_INLINE Status Status::context(const Format<Args...>& format,
                                              const Args&... args) && noexcept {
  return adopt(rep_ == 0 ? 0 : internal::make_context<Args...>(take(), format, args...));
}

template <class... Args>
Status Status::context(const Format<Args...>& format, const Args&... args) const& noexcept {
  return Status(*this).context(format, args...);
}

template <internal::TypedErrorRef E>
Status Status::attach(E&& detail) const noexcept {
  return adopt(internal::add_detail(share(), internal::Descriptor<std::remove_cvref_t<E>>::kType,
                                    __builtin_addressof(detail), internal::kMovable<E>));
}

UPSHOT_INTERNAL_ALWAYS_INLINE Status Status::with_stack_trace() const noexcept {
  return adopt(internal::add_stack(share()));
}

// The factories have hidden visibility, so that a call that is not inlined is still a direct call. g++
// ignores the attribute on a template that status.h has already declared, but obeys the pragma.
#pragma GCC visibility push(hidden)
#define UPSHOT_INTERNAL_FACTORY(name)                                                         \
  template <class... A>                                                                       \
  UPSHOT_INTERNAL_INLINE Status name(const Format<A...>& format, const A&... args) noexcept { \
    static_assert((sizeof(internal::CheckPrintable<A>) + ... + 1) > 0);                       \
    return Status(Code::name, format, args...);                                               \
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
#pragma GCC visibility pop

template <class... Parts>
inline Status join(const Parts&... parts) noexcept {
  return internal::join_parts(
      [&]([[maybe_unused]] internal::Joiner& joiner) { (internal::add_part(joiner, parts), ...); });
}

namespace internal::v2 {

struct StatusAccess {
  static constexpr Rep rep(const Status& status) noexcept { return status.rep_; }
  static constexpr Rep take(Status& status) noexcept { return status.take(); }
  // Like take(), for a Status that is known not to be OK.
  UPSHOT_INTERNAL_INLINE static constexpr Rep take_error(Status& error) noexcept {
    const Rep rep = error.rep_;
    error.rep_ = kMovedFrom;
    return known_error(rep);
  }
  static constexpr Rep share(const Status& status) noexcept { return status.share(); }
  UPSHOT_INTERNAL_INLINE static constexpr Status adopt(Rep rep) noexcept { return Status::adopt(rep); }

  // Moves the error out and adds a hop to it. `error` is marked as moved from last, so that the compiler
  // still knows its value at its destructor, and can leave that call out.
  UPSHOT_INTERNAL_INLINE static Rep hop(Status& error, std::source_location where) noexcept {
    Rep rep = error.rep_;
    if (!try_hop(rep, where)) [[unlikely]] {
      rep = add_hop(rep, where);
    }
    error.rep_ = kMovedFrom;
    return rep;
  }
};

#if UPSHOT_INTERNAL_AUDITS
constexpr void note_read(const Status& status) noexcept { note_read(StatusAccess::rep(status)); }
constexpr bool is_ok(const Status& status) noexcept { return StatusAccess::rep(status) == 0; }
#endif

UPSHOT_INTERNAL_INLINE Status as_error(Status status, const Location& origin) noexcept {
  if (UPSHOT_INTERNAL_IS_OK(status)) [[unlikely]] {
    return StatusAccess::adopt(
        known_error(error_for_ok_status(origin.file(), origin.line(), origin.function())));
  }
  return StatusAccess::adopt(StatusAccess::take_error(status));
}

// Finds a detail that holds for the whole error, as a detail must if it is to decide what happens at a
// boundary. A detail that only some members of a join have does not count.
template <class E>
std::optional<E> detail_of_whole(const Status& error) {
  UPSHOT_INTERNAL_READ(error);
  return internal::copy_of_detail<E>(StatusAccess::rep(error), Search::kWhole);
}

// Gives `why` and the report to the abort handler or stderr, and aborts.
[[noreturn]] UPSHOT_INTERNAL_API void die(const char* why, const Status& status) noexcept;

}  // namespace internal::v2
}  // namespace upshot
