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
  Node* free;        // Linked through `inner`.
  std::size_t room;  // Free slots. 0 until a node is first freed, and after the thread has ended.
  bool opened;
  KeptMessage* spare_message;  // Empty, and kept to reuse its string's capacity. May be null.
};

UPSHOT_INTERNAL_HIDDEN extern constinit thread_local NodeCache node_cache UPSHOT_QUICK_TLS;

inline bool is_cache_open() noexcept { return node_cache.free != nullptr || node_cache.room != 0; }

// The cache must not be empty.
inline Node* pop_cached_node() noexcept {
  Node* const node = node_cache.free;
  node_cache.free = node_of(node->inner);
  ++node_cache.room;
  return node;
}

// The cache must have room.
inline void cache_node(Node* node) noexcept {
  node->inner = reinterpret_cast<Rep>(node_cache.free);
  node_cache.free = node;
  --node_cache.room;
}

// Puts a dead node in the cache, or frees it if it is large or the cache has no room.
void recycle(Node* node) noexcept;

}  // namespace upshot::internal::v2
