#include "record/node_cache.h"

#include <new>

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kMostCached = 32;  // 8 KiB a thread.

constinit NodeCache not_yet_open = {};
constinit NodeCache closed = {};

// Runs when the thread ends. Nodes that later destructors free go straight back to the allocator.
void close_cache(void* cache) {
  node_cache = static_cast<NodeCache*>(cache);
  while (node_cache->free != nullptr) ::operator delete(pop_cached_node());
  delete node_cache->spare_message;
  node_cache = &closed;
  ::operator delete(cache);
}

// Makes this thread's cache in the memory of a dead node, so that freeing never allocates.
bool open_cache_in(Node* node) {
  // Reuse would hide a use after free from the sanitizer.
  const bool opens = !is_address_sanitized() && at_thread_exit(close_cache, node);
  node_cache = opens ? ::new (node) NodeCache{nullptr, kMostCached, nullptr} : &closed;
  return opens;
}

}  // namespace

constinit thread_local NodeCache* node_cache UPSHOT_QUICK_TLS = &not_yet_open;

UPSHOT_INTERNAL_NOINLINE void recycle(Node* node) noexcept {
  if (!node->head.has(kLarge)) {
    if (node_cache->room != 0) return cache_node(node);
    if (node_cache == &not_yet_open && open_cache_in(node)) return;
  }
  ::operator delete(node);
}

}  // namespace upshot::internal::v2
