// Walks the calling thread's stack.
#pragma once

#ifndef __wasm__
#include <unwind.h>
#endif

#include <cstddef>
#include <span>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

struct Unwinding {
  std::span<const void*> addresses;  // The buffer to fill, innermost call first.
  const void* first;                 // The return address to start at, or null to start at once.
  std::size_t size = 0;
  bool cut = false;
};

#ifdef __wasm__

// WebAssembly keeps return addresses where a program cannot read them.
inline void unwind(Unwinding& /*unwinding*/) noexcept {}

#else

_Unwind_Reason_Code record_frame(_Unwind_Context* context, void* unwinding);

// Records only `first`. This is the fallback if the unwinder stopped before it, at code with no unwind table.
void record_first_alone(Unwinding& unwinding);

// This function is inlined, because each frame between it and `first` costs the unwinder time.
UPSHOT_INTERNAL_INLINE void unwind(Unwinding& unwinding) noexcept {
  _Unwind_Backtrace(record_frame, &unwinding);
  if (unwinding.first != nullptr) record_first_alone(unwinding);
}

#endif

}  // namespace upshot::internal::v2
