#pragma once

#include <cxxabi.h>

namespace upshot::internal {

// Runs f and says whether it finished. This is how the library keeps its promise not to throw when memory
// runs out or a user's printing code fails. Thread cancellation passes through.
template <class F>
#ifdef __GNUC__
__attribute__((no_sanitize("null")))  // The runtime binds the reference below to no object.
#endif
bool attempt(F f) {
#ifdef __cpp_exceptions
  try {
    f();
#ifdef __GLIBCXX__
  } catch (abi::__forced_unwind&) {
    throw;
#endif
  } catch (...) {
    return false;
  }
#else
  f();
#endif
  return true;
}

}  // namespace upshot::internal
