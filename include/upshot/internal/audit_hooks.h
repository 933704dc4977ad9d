// How a build with UPSHOT_AUDIT notices an error that nobody reads: reading an error marks its nodes, and an
// error that ends without that mark is reported. Without the flag, these macros add nothing.
//
//   UPSHOT_INTERNAL_READ(x)     notes that the user has read x, which is a Rep, a Status or a Result
//   UPSHOT_INTERNAL_IS_OK(x)    is x.ok() for Upshot's own use, and does not count as reading x
//   UPSHOT_INTERNAL_RELEASE(r)  drops the reference of a Status that is being destroyed
//   UPSHOT_INTERNAL_AUDITED     gives a function that uses these a symbol apart from its unaudited copy
#pragma once

#include "upshot/internal/record.h"

namespace upshot::internal::v2 {

// After this call, the readers in lib/, such as report(), also mark the errors that they read.
UPSHOT_INTERNAL_API bool start_marking() noexcept;
UPSHOT_INTERNAL_API void mark_read(Rep node) noexcept;
// Like release(), but first reports the error if this is its last copy and nobody has read it.
UPSHOT_INTERNAL_API void release_audited(Rep node) noexcept;

// While one of these lives, a macro gives `error` to an Adapter, after which the audit may not recognise it.
class ThroughAdapter {
 public:
  UPSHOT_INTERNAL_API explicit ThroughAdapter(Rep error) noexcept;
  ThroughAdapter(const ThroughAdapter&) = delete;
  ThroughAdapter& operator=(const ThroughAdapter&) = delete;
  UPSHOT_INTERNAL_API ~ThroughAdapter();

 private:
  unsigned run_ = 0;  // The run that injected the error, or 0.
};

}  // namespace upshot::internal::v2

#if defined(UPSHOT_AUDIT) && !UPSHOT_INTERNAL_ON_DEVICE

namespace upshot::internal::v2 {

// Each source file has its own copy, so that marking starts before the file's other variables are made.
[[maybe_unused]] static const bool is_marking = start_marking();

constexpr void note_read(Rep rep) noexcept {
  if (is_node(rep)) mark_read(rep);
}

// The volatile prevents a tail call, which would hide the function that dropped the error.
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
