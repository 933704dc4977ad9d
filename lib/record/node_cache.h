// The cache of 256-byte nodes. Each thread keeps a few that it freed, which halves the cost of an error and
// shares nothing with other threads. The cache holds memory, and never any state of an error.
//
// The inline functions here touch a thread_local, so their callers must not be inlined. See port/thread.h.
#pragma once

#include <cstddef>

#include "port/thread.h"
#include "record/kept_message.h"
#include "record/node.h"

namespace upshot::internal::v2 {

struct NodeCache {
  Node* free;                  // Linked through `inner`.
  std::size_t room;            // Free slots.
  KeptMessage* spare_message;  // Empty, and kept to reuse its string's capacity. May be null.
};

// The cache itself is on the heap, because where thread_local is emulated, a thread's variables are freed
// before the cache could be emptied. Until the thread first frees a node, and again once it is ending, this
// points to a cache that all such threads share. That one is empty and has no room, so nobody writes to it.
UPSHOT_INTERNAL_HIDDEN extern constinit thread_local NodeCache* node_cache UPSHOT_QUICK_TLS;

inline bool is_cache_open() noexcept { return node_cache->free != nullptr || node_cache->room != 0; }

// The cache must not be empty.
inline Node* pop_cached_node() noexcept {
  NodeCache& cache = *node_cache;
  Node* const node = cache.free;
  cache.free = node_of(node->inner);
  ++cache.room;
  return node;
}

// The cache must have room.
inline void cache_node(Node* node) noexcept {
  NodeCache& cache = *node_cache;
  node->inner = reinterpret_cast<Rep>(cache.free);
  cache.free = node;
  --cache.room;
}

// Puts a dead node in the cache, or frees it if it is large or the cache has no room.
void recycle(Node* node) noexcept;

}  // namespace upshot::internal::v2
