// How a build with UPSHOT_AUDIT notices an error that nobody reads. Without the flag, these macros add
// nothing.
//
//   UPSHOT_INTERNAL_READ(x)     the user has asked about x, which is a Rep, a Status or a Result
//   UPSHOT_INTERNAL_IS_OK(x)    x.ok(), where it is Upshot that asks
//   UPSHOT_INTERNAL_RELEASE(r)  a Status ends
//   UPSHOT_INTERNAL_AUDITED     keeps a function that has one of those apart from the library's copy
#pragma once

#include "upshot/internal/record.h"

namespace upshot::internal::v2 {

// From now on the library's own readers, such as report(), mark what they read.
UPSHOT_INTERNAL_API bool start_marking() noexcept;
UPSHOT_INTERNAL_API void mark_read(Rep node) noexcept;
// release(), which first reports the error if this is its last copy and nobody has read it.
UPSHOT_INTERNAL_API void release_audited(Rep node) noexcept;

}  // namespace upshot::internal::v2

#if defined(UPSHOT_AUDIT) && !UPSHOT_INTERNAL_ON_DEVICE

namespace upshot::internal::v2 {

// Each file has its own, so that this is done before any of the file's other variables is made.
[[maybe_unused]] static const bool is_marking = start_marking();

constexpr void note_read(Rep rep) noexcept {
  if (is_node(rep)) mark_read(rep);
}

// A tail call would hide the function that dropped the error.
UPSHOT_INTERNAL_INLINE void release_in_frame(Rep node) noexcept {
  release_audited(node);
  [[maybe_unused]] volatile bool afterwards = true;
}

}  // namespace upshot::internal::v2

#define UPSHOT_INTERNAL_AUDITS true
#define UPSHOT_INTERNAL_READ(x) ::upshot::internal::note_read(x)
#define UPSHOT_INTERNAL_IS_OK(x) ::upshot::internal::is_ok(x)
#define UPSHOT_INTERNAL_RELEASE(rep) ::upshot::internal::release_in_frame(rep)
#define UPSHOT_INTERNAL_AUDITED UPSHOT_INTERNAL_TAGGED("audit")

#else

#define UPSHOT_INTERNAL_AUDITS false
#define UPSHOT_INTERNAL_READ(x) static_cast<void>(0)
#define UPSHOT_INTERNAL_IS_OK(x) (x).ok()
#define UPSHOT_INTERNAL_RELEASE(rep) ::upshot::internal::release(rep)
#define UPSHOT_INTERNAL_AUDITED

#endif
