// On macOS a frame gets its module and its function's name. On other platforms it has only its address.
#if !defined(__linux__) && !defined(_WIN32)

#include "trace/symbols.h"

#ifdef __APPLE__
#include <dlfcn.h>
#include <unwind.h>
#endif

namespace upshot::internal::v2 {

std::vector<StackTrace::Frame> look_up(std::span<const void* const> addresses, std::uint32_t /*loads*/) {
  std::vector<StackTrace::Frame> frames;
  for (const void* const address : addresses) {
    StackTrace::Frame& frame = frames.emplace_back();
    frame.address = address;
#ifdef __APPLE__
    Dl_info found;
    if (dladdr(address, &found) == 0) continue;
    frame.module = found.dli_fname;
    frame.offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(found.dli_fbase);
    // dladdr gives the nearest symbol, which in a stripped file is another function's.
    if (found.dli_sname != nullptr &&
        found.dli_saddr == _Unwind_FindEnclosingFunction(const_cast<void*>(address))) {
      frame.function = found.dli_sname;
    }
#endif
  }
  return frames;
}

}  // namespace upshot::internal::v2

#endif
