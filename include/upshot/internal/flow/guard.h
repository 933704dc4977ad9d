// The outermost call of a C function or of main, which works with and without exceptions.
#pragma once

#include <source_location>
#include <utility>

#include "upshot/internal/flow/throwing.h"

#ifdef __cpp_exceptions
#include "upshot/internal/flow/exception_arms.h"
#endif

namespace upshot::internal::v2 {

// As catching(f), but without exceptions it only calls f.
template <class F>
Caught<F> guard(F&& f, std::source_location origin) {
#ifdef __cpp_exceptions
  return internal::catch_with(std::forward<F>(f), {}, origin);
#else
  return internal::call_for_outcome(std::forward<F>(f), origin);
#endif
}

// Prints the error as run_main() does, and returns the exit status.
UPSHOT_INTERNAL_API int fail_main(const Status& error) noexcept;

}  // namespace upshot::internal::v2
