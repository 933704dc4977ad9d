// Where 256-byte nodes come from. Each thread keeps a few that it freed, which halves the cost of an error
// and shares nothing with other threads. The cache holds memory, and never any state of an error.
//
// port/thread.h has the rule for callers of these inline functions.
#pragma once

#include <cstddef>

#include "port/thread.h"
#include "record/kept_message.h"
#include "record/node.h"

namespace upshot::internal::v2 {

struct NodeCache {
  Node* free;        // Linked through `inner`.
  std::size_t room;  // 0 before the first node comes back, and after the thread has ended.
  bool opened;
  KeptMessage* spare_message;  // An empty one, whose string has room.
};

UPSHOT_INTERNAL_HIDDEN extern constinit thread_local NodeCache node_cache UPSHOT_QUICK_TLS;

inline bool is_cache_open() noexcept { return node_cache.free != nullptr || node_cache.room != 0; }

// Takes node_cache.free, which is not null.
inline Node* pop_cached_node() noexcept {
  Node* const node = node_cache.free;
  node_cache.free = node_of(node->inner);
  ++node_cache.room;
  return node;
}

// There must be room.
inline void cache_node(Node* node) noexcept {
  node->inner = reinterpret_cast<Rep>(node_cache.free);
  node_cache.free = node;
  --node_cache.room;
}

// Keeps a node that is done with, or frees it.
void recycle(Node* node) noexcept;

}  // namespace upshot::internal::v2
