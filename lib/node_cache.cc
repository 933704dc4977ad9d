#include "node_cache.h"

#include <pthread.h>

#include <atomic>
#include <new>

// Present when any part of the program was built with AddressSanitizer.
extern "C" __attribute__((weak, visibility("default"))) void __asan_init();  // NOLINT

namespace upshot::internal {

constinit thread_local NodeCache node_cache __attribute__((tls_model("initial-exec"))) = {};

namespace {

constexpr std::size_t kMostCached = 32;  // 8 KiB a thread.

// Errors freed after this, by later destructors, go straight back to the allocator.
void close_cache(void* /*unused*/) {
  while (node_cache.free != nullptr) ::operator delete(pop_cached_node());
  node_cache = {.free = nullptr, .room = 0, .opened = true};
}

// A key, because a thread_local destructor cannot be registered safely while a thread is ending.
pthread_key_t key;
constinit std::atomic<bool> key_is_live = false;

// exit() runs no key destructors, and after dlclose they would jump into nothing.
__attribute__((destructor)) void unload() {
  close_cache(nullptr);
  if (key_is_live.exchange(false)) pthread_key_delete(key);
}

}  // namespace

bool open_node_cache() noexcept {
  if (node_cache.opened) return false;
  node_cache.opened = true;
  // Reuse would hide a use after free from the sanitizer.
  if (&__asan_init != nullptr) return false;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { key_is_live = pthread_key_create(&key, close_cache) == 0; });
  if (!key_is_live || pthread_setspecific(key, &node_cache) != 0) return false;
  node_cache.room = kMostCached;
  return true;
}

}  // namespace upshot::internal
