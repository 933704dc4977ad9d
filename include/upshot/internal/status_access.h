// What the other headers and the library may do with the inside of a Status. status.h includes this
// once the class is complete.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>
#include <vector>

#include "upshot/status.h"

namespace upshot::internal {

struct StatusAccess {
  static constexpr Rep rep(const Status& status) noexcept { return status.rep_; }
  static constexpr Rep take(Status& status) noexcept { return status.take(); }
  static constexpr Rep share(const Status& status) noexcept { return status.share(); }
  UPSHOT_INTERNAL_INLINE static constexpr Status adopt(Rep rep) noexcept { return Status::adopt(rep); }

  // Moves an error out, with one more place in its return trace. The source is marked last, so that the
  // compiler still knows its value in its destructor, and drops that.
  UPSHOT_INTERNAL_INLINE static Rep hop(Status& error, std::source_location where) noexcept {
    Rep rep = error.rep_;
    if (!try_hop(rep, where)) [[unlikely]] {
      rep = add_hop(rep, where);
    }
    error.rep_ = kMovedFrom;
    return rep;
  }
};

#define UPSHOT_INTERNAL_FACTORY(name)                                                \
  template <class... Args>                                                           \
  [[nodiscard]] UPSHOT_INTERNAL_INLINE Status name(internal::Format<Args...> format, \
                                                   const Args&... args) noexcept {   \
    return Status(Code::name, format, args...);                                      \
  }

// The Internal error that stands in for an OK Status given where an error was needed.
UPSHOT_INTERNAL_API Rep ok_is_no_error(std::source_location origin) noexcept;

UPSHOT_INTERNAL_INLINE Status as_error(Status status, std::source_location origin) noexcept {
  return StatusAccess::adopt(status.ok() ? ok_is_no_error(origin) : StatusAccess::take(status));
}

// Prints `why` and the report to stderr, and aborts.
[[noreturn]] UPSHOT_INTERNAL_API void die(const char* why, const Status& status) noexcept;

class Joiner {
 public:
  template <class Part>
  void add(const Part& part) noexcept {
    if constexpr (kIsResult<Part>) {
      add_status(part.status({}));
    } else if constexpr (ClosedError<Part>) {
      add_status(Status(part, {}));
    } else if constexpr (std::is_convertible_v<const Part&, Status>) {
      add_status(part);
    } else if constexpr (Range<Part>) {
      for (const auto& each : part) add(each);
    } else {
      static_assert(kNever<Part>, "join takes Statuses, Results, typed errors and ranges of them");
    }
  }

  UPSHOT_INTERNAL_API Rep finish() noexcept;

 private:
  UPSHOT_INTERNAL_API void add_status(const Status& status) noexcept;

  std::vector<Status> failures_;
  Code code_ = Code::Ok;
  std::size_t weight_ = 0;
  std::size_t left_out_ = 0;
};

}  // namespace upshot::internal

#pragma pop_macro("Status")
