// The machinery of exception.h.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <exception>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/internal/check.h"

namespace upshot::internal {

// Takes over the error, so that the thrower has nothing left to destroy and is quicker to unwind.
[[noreturn]] UPSHOT_INTERNAL_API void throw_rep(Rep error);

UPSHOT_INTERNAL_API void make_exception(const Status& error, std::exception_ptr& exception) noexcept;

// The exception that is being handled. It throws thread cancellation on.
UPSHOT_INTERNAL_API Status current_error(std::source_location origin);

// Returns what f does, as a Status or an open Result.
template <class F>
auto call_for_outcome(F&& f, [[maybe_unused]] std::source_location origin) {
  using Returned = decltype(std::forward<F>(f)());
  using Type = std::remove_cvref_t<Returned>;
  if constexpr (std::is_void_v<Type>) {
    std::forward<F>(f)();
    return Status();
  } else if constexpr (kIsResult<Type>) {
    if constexpr (OpenError<ErrorOf<Type>>) {
      return std::forward<F>(f)();
    } else {
      return Result<ValueOf<Type>>(std::forward<F>(f)(), origin);
    }
  } else if constexpr (!NeverAValue<Type>) {
    return Result<std::conditional_t<std::is_lvalue_reference_v<Returned>, Returned, Type>>(
        std::forward<F>(f)());
  } else if constexpr (std::is_void_v<Kept<Type>>) {
    return status_in(std::forward<F>(f)(), origin);
  } else {
    Type foreign = std::forward<F>(f)();
    if (failed(foreign)) return Result<Kept<Type>>(status_in(foreign, origin));
    return Result<Kept<Type>>(value_in(std::move(foreign)));
  }
}

template <class F>
using Caught = decltype(call_for_outcome(std::declval<F>(), {}));

}  // namespace upshot::internal

// Only the most derived class constructs a virtual base, and the one that std::throw_with_nested derives
// would leave it without the error. So a copy assigns it as well.
#define UPSHOT_INTERNAL_EXCEPTION_MEMBERS(name)                                        \
 public:                                                                               \
  name(const name& other) noexcept : Exception(other) { Exception::operator=(other); } \
  name& operator=(const name&) noexcept = default;                                     \
                                                                                       \
 protected:                                                                            \
  name() noexcept = default

#define UPSHOT_INTERNAL_EXCEPTION(name)                       \
  class UPSHOT_INTERNAL_API name : public virtual Exception { \
    UPSHOT_INTERNAL_EXCEPTION_MEMBERS(name);                  \
  }

#define UPSHOT_INTERNAL_THROW(error, hint) \
  ::upshot::throw_error(::upshot::internal::Failure(error, hint).traced())

#pragma pop_macro("Status")
