// How the library keeps its promise not to throw when memory runs out or a user's printing code fails.
#pragma once

#include <cxxabi.h>

#include <atomic>
#include <utility>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

// Counts the times that attempt() has failed or a buffer could not grow, on any thread. If the count did not
// change while a text was being built, that text is complete.
UPSHOT_INTERNAL_HIDDEN inline constinit std::atomic<unsigned> failures_so_far = 0;

// Returns f(), or `otherwise` if that throws. A thread's cancellation is not caught.
template <class F, class T = decltype(std::declval<F>()())>
__attribute__((no_sanitize("null")))  // The runtime binds the __forced_unwind& below to null.
T attempt(F f, [[maybe_unused]] T&& otherwise) {
#ifdef __cpp_exceptions
  try {
    return f();
#ifdef __GLIBCXX__
  } catch (abi::__forced_unwind&) {
    throw;
#endif
  } catch (...) {
    ++failures_so_far;
    return std::forward<T>(otherwise);
  }
#else
  return f();
#endif
}

// Runs f, and says whether it finished.
template <class F>
bool attempt(F f) {
  return attempt([&] { return f(), true; }, false);
}

}  // namespace upshot::internal::v2
