// The representation of an error.
//
// A Status is one word, a Rep:
//
//   0          success
//   1 to 63    a bare code, for an error that was moved from or found no memory
//   otherwise  a counted pointer to a Node
//
// An error is a chain of nodes, newest first. The last is its root: a text, a typed error or a join.
// Each one before it is a layer that adds one thing, such as a context or a cause. Extending an error
// therefore copies nothing, and copies of a Status share the nodes that they have in common.
//
// A node is 256 bytes, so that a thread can reuse it for any error:
//
//   | Node | Arguments | their text | return trace -> ... free |
//
// It keeps the format and the arguments, and no message: most errors are dropped unread. Arguments that
// would leave room for fewer than 8 hops go after the 256 bytes, in the same allocation.
//
// Only the return trace changes once a node is made, and only while one Status owns the node. So readers
// need no lock, and `state` is arranged for one comparison to say "unshared, and has room".
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <source_location>

#include "upshot/internal/argument.h"

namespace upshot::internal {

using Rep = std::uintptr_t;

inline constexpr Rep kBareCodeMask = 31;
inline constexpr Rep kMovedFrom = 32 | static_cast<Rep>(Code::Internal);
inline constexpr Rep kMaxBare = 63;

inline constexpr std::size_t kNodeSize = 256;
inline constexpr std::size_t kLastHop = kNodeSize - sizeof(std::source_location);
inline constexpr std::uint64_t kOwner = 512;

enum class Role : std::uint8_t {
  // Roots.
  kMessage,  // Format and arguments.
  kTyped,    // The addresses of a DetailType and of an object in the node: the typed error.
  kJoin,     // How many errors it holds at any depth, then its members.
  // Layers.
  kContext,   // Format and arguments.
  kHint,      // Format and arguments: what a failed check expected.
  kNote,      // Format and arguments: a line for report() alone.
  kHops,      // Only room for more of the return trace.
  kCause,     // One argument, an error.
  kMembers,   // As kJoin, over a root that has a message of its own.
  kDetail,    // An object, from attach().
  kOriginal,  // An object: the foreign exception that the error stands for.
  kNamed,     // A detail as texts: domain, reason, then each name and its value.
  kStack,     // Whether it was cut, then the addresses as one block of bytes.
  kPlaces,    // File, function and line of the origin, then of each hop: copies that outlive dlclose.
};

enum Flag : std::uint8_t {
  kBounded = 1,    // See FormatCheck.
  kLarge = 2,      // The arguments are after the first 256 bytes.
  kIsError = 4,    // This kNamed layer is the error itself, and not attached to it.
  kOwns = 8,       // Destroying the node takes more than freeing it.
  kHasStack = 16,  // These two describe the whole chain from here to the root.
  kHasRequest = 32,
  kOwnFormat = 64,  // The format is a copy, in one more argument after the others.
  kRelayed = 128,   // This kNote came from another process, and may hold its paths and stacks.
};

// Fits in one register, and is a constant at nearly every call site.
struct Head {
  std::uint8_t code;  // The error's, in every node of the chain.
  Role role;
  std::uint8_t flags;
  std::uint8_t first_hop;  // In bytes from the start of the node.
};

struct Node {
  std::uint64_t state;  // kOwner * (owners - 1) + the offset of the next free hop.
  Head head;
  std::uint32_t count;  // Of arguments.
  const char* format;
  std::source_location origin;  // Of a root.
  Rep inner;                    // The rest of the chain: 0 after the root.
};

constexpr bool is_node(Rep rep) noexcept { return rep > kMaxBare; }

inline Node* node_of(Rep rep) noexcept { return reinterpret_cast<Node*>(rep); }

constexpr Code code_of(Rep rep) noexcept {
  return static_cast<Code>(is_node(rep) ? node_of(rep)->head.code : rep & kBareCodeMask);
}

// None of these fails. Without memory a new error is its bare code, and an extended one stays as it
// was. Each takes over the reference in `inner`; `caller` is where a stack trace would start.
UPSHOT_INTERNAL_API void retain(Rep node) noexcept;
UPSHOT_INTERNAL_API void release(Rep node) noexcept;
UPSHOT_INTERNAL_API Rep new_message(Head head, const char* format, std::source_location origin,
                                    Arguments arguments, const void* caller) noexcept;
UPSHOT_INTERNAL_API Rep new_layer(Rep inner, Head head, const char* format, Arguments arguments) noexcept;
UPSHOT_INTERNAL_API Rep add_hop(Rep inner, std::source_location where) noexcept;
UPSHOT_INTERNAL_API Rep add_stack(Rep inner) noexcept;  // From the caller outwards, unless it has one.

// Records a hop in place if the node is unshared and has room.
UPSHOT_INTERNAL_INLINE bool try_hop(Rep rep, std::source_location where) noexcept {
  if (!is_node(rep)) [[unlikely]] {
    return false;
  }
  Node* const node = node_of(rep);
  const std::uint64_t state = UPSHOT_INTERNAL_LOAD_ACQUIRE(node->state);
  if (state > kLastHop) [[unlikely]] {
    return false;
  }
  node->state = state + sizeof where;
  ::new (reinterpret_cast<char*>(node) + state) std::source_location(where);
  return true;
}

constexpr Head head_of(Role role, Code code = Code::Ok, int flags = 0) noexcept {
  return {static_cast<std::uint8_t>(code), role, static_cast<std::uint8_t>(flags), 0};
}

}  // namespace upshot::internal
