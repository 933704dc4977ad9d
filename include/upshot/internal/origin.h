// An origin for an error that an adapter made by a way that takes none.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <source_location>

#include "upshot/internal/status_access.h"

namespace upshot::internal {

// Does nothing if the error has an origin, or shares a node with another Status that may be reading it.
inline Status with_origin(Status error, std::source_location origin) noexcept {
  for (Rep rep = StatusAccess::rep(error); is_node(rep); rep = node_of(rep)->inner) {
    Node& node = *node_of(rep);
    if (UPSHOT_INTERNAL_LOAD_ACQUIRE(node.state) >= kOwner) break;
    if (node.inner == 0 && node.origin.line() == 0) node.origin = origin;
  }
  return error;
}

}  // namespace upshot::internal

#pragma pop_macro("Status")
