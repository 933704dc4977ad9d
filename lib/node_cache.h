// Where 256-byte nodes come from. Each thread keeps a few that it freed, which halves the cost of an
// error and shares nothing with other threads. The cache holds memory and never any state of an error.
#pragma once

#include <cstddef>

#include "upshot/internal/node.h"

namespace upshot::internal {

struct NodeCache {
  Node* free;        // Linked through `inner`.
  std::size_t room;  // 0 before the first node comes back, and after the thread has ended.
  bool opened;
};

// The default TLS model would add a call to each use.
extern constinit thread_local NodeCache node_cache __attribute__((tls_model("initial-exec")));

// Takes node_cache.free, which is not null.
inline Node* pop_cached_node() noexcept {
  Node* const node = node_cache.free;
  node_cache.free = node_of(node->inner);
  ++node_cache.room;
  return node;
}

// Starts this thread's cache if it never has. Returns whether there is room now.
bool open_node_cache() noexcept;

inline void cache_node(Node* node) noexcept {
  node->inner = reinterpret_cast<Rep>(node_cache.free);
  node_cache.free = node;
  --node_cache.room;
}

}  // namespace upshot::internal
