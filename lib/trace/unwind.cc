#include "trace/unwind.h"

#include "port/lock.h"
#include "trace/loader.h"
#include "trace/quick_unwind.h"

namespace upshot::internal::v2 {

#ifdef __wasm__

// WebAssembly keeps return addresses where a program cannot read them.
void unwind(Unwinding& /*unwinding*/) noexcept {}

#else

namespace {

// Walks with the system's unwinder, and shows each frame to `see`. This is inlined, because each frame
// between it and `first` costs the unwinder time.
template <class See>
UPSHOT_INTERNAL_INLINE void walk_by_system(Unwinding& unwinding, See see) noexcept {
  auto take = [&](_Unwind_Context* context) {
    see(context);
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    return address == 0 || unwinding.record(address, was_interrupted != 0) ? _URC_NO_REASON
                                                                           : _URC_END_OF_STACK;
  };
  const NoFork no_fork;  // A libgcc that was built for glibc before 2.35 takes the loader's lock.
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* f) { return (*static_cast<decltype(take)*>(f))(context); }, &take);
}

}  // namespace

// Both walks start in this one frame, so the Learner can check `start` against the system's unwinder.
UPSHOT_INTERNAL_NOINLINE void unwind(Unwinding& unwinding) noexcept {
  const Loads loads = loads_so_far();
  unwinding.loads = loads.count;
#ifdef UPSHOT_HAVE_FRAME_RULES
  if (loads.is_current) {
    keep_rules_current(loads.count);
    // Asking for the frame's address makes this function save its caller's rbp there.
    const Registers start{reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),
                          reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()),
                          *static_cast<const std::uintptr_t*>(__builtin_frame_address(0))};
    if (!walk_by_rules(start, unwinding)) {
      Learner learner(start);
      walk_by_system(unwinding, [&](_Unwind_Context* context) { learner.see(context); });
      if (!unwinding.cut) learner.see_end_of_stack();
    }
  } else
#endif
  {
    walk_by_system(unwinding, [](_Unwind_Context* /*context*/) {});
  }
  // A walk stops at code that has no unwind table, which may be before `first`.
  if (unwinding.first != nullptr) unwinding.record(reinterpret_cast<std::uintptr_t>(unwinding.first), false);
}

#endif

}  // namespace upshot::internal::v2
