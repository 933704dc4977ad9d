#ifdef __linux__

#include "trace/loader.h"

#include <link.h>
#include <pthread.h>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include <atomic>
#include <span>

#include "port/lock.h"

namespace upshot::internal::v2 {
namespace {

// A child of fork() inherits the loader's lock as it was. If another thread of the parent held the lock,
// nobody will ever free it, and the child cannot tell. So such a child does not call the loader just to
// capture a trace.
constinit std::atomic<bool> parent_had_threads = false;
constinit std::atomic<bool> loader_may_be_stuck = false;
constinit std::atomic<std::uint32_t> last_known_loads = 0;
constinit std::atomic<bool> was_forked = false;

__attribute__((constructor)) void watch_for_fork() {
#if __has_include(<sys/single_threaded.h>)
  const auto before = [] { parent_had_threads = __libc_single_threaded == 0; };
#else
  const auto before = [] { parent_had_threads = true; };
#endif
  pthread_atfork(before, nullptr, [] {
    was_forked = true;
    loader_may_be_stuck = loader_may_be_stuck || parent_had_threads;
  });
}

}  // namespace

Loads loads_so_far() noexcept {
  // A count that is too low may cost a frame its name, and never gives it a wrong one.
  if (loader_may_be_stuck) return {last_known_loads, false};
  const Lock lock(Lock::kLoader);  // Keeps fork() waiting while this thread holds the loader's lock.
  const auto read = [](dl_phdr_info* info, std::size_t /*size*/, void* /*data*/) {
    last_known_loads.store(static_cast<std::uint32_t>(info->dlpi_adds), std::memory_order_relaxed);
    return 1;
  };
  dl_iterate_phdr(read, nullptr);
  return {last_known_loads, true};
}

bool is_loaded_code(std::uintptr_t address) noexcept {
  const auto holds = [](dl_phdr_info* info, std::size_t /*size*/, void* sought) {
    const std::uintptr_t place = *static_cast<std::uintptr_t*>(sought) - info->dlpi_addr;
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD && place - segment.p_vaddr < segment.p_memsz)
        return (segment.p_flags & (PF_X | PF_W)) == PF_X ? 1 : -1;
    }
    return 0;
  };
  return dl_iterate_phdr(holds, &address) == 1;
}

bool is_forked_child() noexcept { return was_forked; }

void note_loader_answered() noexcept { loader_may_be_stuck = false; }

}  // namespace upshot::internal::v2

#endif
