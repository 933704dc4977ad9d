// What the library needs to know about threads.
//
// A function that touches a thread_local must be UPSHOT_INTERNAL_NOINLINE. Compilers keep such a variable's
// address for as long as a function runs, and with link-time optimisation that function could be a user's,
// on a fiber that moves to another thread.
#pragma once

#include "upshot/internal/attributes.h"

// The initial-exec model saves a call on each use. But it moves all of a module's thread-local data into a
// small area that the loader reserves, so it is only for libupshot.so, and never for a copy inside a plugin.
// musl has no such area for a library that is loaded late.
#if defined(UPSHOT_OWN_MODULE) && defined(__GLIBC__)
#define UPSHOT_QUICK_TLS __attribute__((tls_model("initial-exec")))
#else
#define UPSHOT_QUICK_TLS
#endif

namespace upshot::internal::v2 {

// Arranges for clean_up(data) to run when this thread ends, unloads the library or ends the process. Returns
// false if it cannot. Every call must pass the same function. By the time it runs, the thread's thread_local
// variables may be back at their first values.
bool at_thread_exit(void (*clean_up)(void*), void* data) noexcept;

// Whether any part of the program was built with AddressSanitizer.
bool is_address_sanitized() noexcept;

}  // namespace upshot::internal::v2
