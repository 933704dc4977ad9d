#include "record/node_cache.h"

#include <new>

namespace upshot::internal::v2 {

constinit thread_local NodeCache node_cache UPSHOT_QUICK_TLS = {};

namespace {

constexpr std::size_t kMostCached = 32;  // 8 KiB a thread.

// Runs when the thread ends. Nodes that later destructors free go straight back to the allocator.
void close_cache() {
  while (node_cache.free != nullptr) ::operator delete(pop_cached_node());
  delete node_cache.spare_message;
  node_cache = {.free = nullptr, .room = 0, .opened = true, .spare_message = nullptr};
}

// Opens this thread's cache on the first call. Returns true only if this call gave the cache room.
bool open_cache() {
  if (node_cache.opened) return false;
  node_cache.opened = true;
  // Reuse would hide a use after free from the sanitizer.
  if (is_address_sanitized() || !at_thread_exit(close_cache)) return false;
  node_cache.room = kMostCached;
  return true;
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE void recycle(Node* node) noexcept {
  if (!node->head.has(kLarge) && (node_cache.room != 0 || open_cache())) return cache_node(node);
  ::operator delete(node);
}

}  // namespace upshot::internal::v2
