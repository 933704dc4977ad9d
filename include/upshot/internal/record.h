// The record, which is how an error is stored. Only this header, makers.h, lib/record/ and the gdb printer
// know the layout. Other code calls the functions, and never names a Node, a Head or a Role.
//
// A Status is one word, called its Rep (for representation):
//
//   0          success
//   1 to 127   a bare error, which is only a code: memory ran out, it was moved from, or no value was set
//   otherwise  a counted pointer to a Node
//
// An error is a chain of nodes, newest first. The last node is the root: a text, a typed error or a join.
// Each node before the root is a layer that adds one thing, such as a context or a cause. Extending an error
// therefore copies nothing, and errors share the nodes that they have in common.
//
// A node is 256 bytes, so that a thread can reuse it for any error:
//
//   | Node | Arguments | their bytes | return trace -> ... free |
//
// A node keeps a format and its arguments rather than a message, since most errors are dropped unread.
// Arguments that would leave room for fewer than 8 hops go after the 256 bytes, in the same allocation.
//
// Copies share a node without a lock. A writer, which adds a hop or sets the origin, does so only while it
// holds the one reference. A reader changes only `marks` and `messages`, and does so atomically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string>

#include "upshot/format.h"

namespace upshot::internal::v2 {

// The layout.

using Rep = std::uintptr_t;

inline constexpr Rep kBareCodeMask = 31;
inline constexpr Rep kMovedFrom = 32 | static_cast<Rep>(Code::Internal);
inline constexpr Rep kNoValue = 64 | static_cast<Rep>(Code::Internal);
inline constexpr Rep kMaxBare = 127;

inline constexpr std::size_t kNodeSize = 256;
inline constexpr std::size_t kLastHop = kNodeSize - sizeof(std::source_location);
inline constexpr std::uint64_t kOwner = 512;  // Each further owner adds this to Node::state.

// The purpose of a node. Each comment below says which arguments such a node holds.
enum class Role : std::uint8_t {
  // Roots.
  kMessage,  // The format's arguments.
  kTyped,    // The address of a DetailType, and the address of the typed error, which lies in the node.
  // A text, which is the message if the node has a format; View::member_count() and View::weight() of the
  // join (see lib/record/view.h); then the members.
  kJoin,
  // Layers.
  kContext,    // The format's arguments.
  kHint,       // The format's arguments. The text says what a failed check expected.
  kNote,       // The format's arguments. The text is a line for report() alone.
  kCause,      // An error, which takes the place of any older cause in the chain.
  kDetail,     // As kTyped, for a detail that was attached.
  kNamed,      // A named detail as texts: domain, reason, then each field's name and value.
  kForeign,    // As kTyped, with an ObjectType: an object that the error keeps alive, such as an exception.
  kHops,       // None. The node exists for its own place, or to give room for more hops.
  kStack,      // Whether the stack was cut, its addresses as one block, and a count of loaded libraries.
  kOrigin,     // None. The node's place is the error's origin.
  kCode,       // None. The node gives the error a new code, and a typed error under it becomes a detail.
  kAlso,       // The error that also() added, whose text ends the message.
  kWasType,    // For fingerprint(): the name, or the domain and reason, of a typed error that a copy dropped.
  kNoRequest,  // None. The node hides each Request that was attached under it.
};

// Flags about one node.
inline constexpr unsigned kPartial = 1U << 0;  // The format has a %p or a %.Ns: see FormatCheck.
inline constexpr unsigned kLarge = 1U << 1;    // The arguments are after the first 256 bytes.
inline constexpr unsigned kOwns = 1U << 2;     // Freeing the node must also free an object or other errors.
// This kNamed layer stands for the typed error itself, and not for an attached detail.
inline constexpr unsigned kIsError = 1U << 3;
// The text is not the program's own: it is an exception's, the system's or a peer's.
inline constexpr unsigned kOutsideText = 1U << 4;
inline constexpr unsigned kCopy = 1U << 5;  // detached() or redacted() made this root.
// This root has two extra arguments at the end, which it never prints: the table and the value of an
// ErrorNumber (see lib/record/build.h).
inline constexpr unsigned kNumbered = 1U << 6;
// from_errno() made this root. The oldest context over it holds the caller's format.
inline constexpr unsigned kFromErrno = 1U << 7;
// Flags about the whole chain from here to the root. Each layer inherits these.
inline constexpr unsigned kHasStack = 1U << 8;
inline constexpr unsigned kHasRequest = 1U << 9;
inline constexpr unsigned kHasCause = 1U << 10;
inline constexpr unsigned kHasOrigin = 1U << 12;  // The chain has a kOrigin layer.
inline constexpr unsigned kHasAlso = 1U << 13;
// The chain has more than a root, hops, a stack and an origin, or its root is a join that was given a message
// or a code of its own.
inline constexpr unsigned kExtended = 1U << 11;

// The code, role, flags and line of a node, packed to fit in one register. At nearly every call site a Head
// is a constant.
class Head {
 public:
  constexpr explicit Head(Role role, unsigned flags = 0, Code code = Code::Ok, int line = 0) noexcept
      : bits_(static_cast<std::uint64_t>(code) | static_cast<std::uint64_t>(role) << 8 |
              std::uint64_t{flags} << 16 | std::uint64_t{static_cast<std::uint32_t>(line)} << 32) {}

  // The newest node's code is the error's code. Every layer but kCode copies it from the node below.
  constexpr Code code() const noexcept { return static_cast<Code>(bits_ & 0xff); }
  constexpr Role role() const noexcept { return static_cast<Role>(bits_ >> 8); }
  constexpr unsigned flags() const noexcept { return static_cast<std::uint16_t>(bits_ >> 16); }
  constexpr bool has(unsigned any) const noexcept { return (bits_ & std::uint64_t{any} << 16) != 0; }
  constexpr int line() const noexcept { return static_cast<int>(bits_ >> 32); }

  constexpr void add(unsigned flags, Code code = Code::Ok) noexcept {
    bits_ |= std::uint64_t{flags} << 16 | static_cast<std::uint64_t>(code);
  }

 private:
  std::uint64_t bits_;
};

struct KeptMessage;

struct Node {
  // kOwner * (owners - 1) + the offset of the next free hop. One comparison thus tests that the node is
  // unshared and has room.
  std::uint64_t state;
  Head head;
  // A kHops, kDetail or kNamed layer has no format. It keeps here the first Rep below its run of such layers,
  // so that a reader can skip the run. A kTyped root keeps its type's signature here, for the debugger.
  const char* format;
  // `file`, `function` and the head's line make the node's place. The place of a root or of a kOrigin layer
  // is an origin. The place of any other layer is a hop, unless its line is 0.
  const char* file;
  const char* function;
  Rep inner;                // The rest of the chain, which is 0 after the root.
  Rep root;                 // In a layer, the end of the chain. A root leaves it unset.
  std::uint32_t count;      // Of arguments.
  std::uint16_t first_hop;  // The offset of the first hop in the node.
  std::uint16_t marks;      // Nonzero once the error has been read, in a build with UPSHOT_AUDIT.
  KeptMessage* messages;    // The texts that message() has returned references to, or null.
};

constexpr bool is_node(Rep rep) noexcept {
  UPSHOT_INTERNAL_HOST_ONLY();
  return rep > kMaxBare;
}

inline Node* node_of(Rep rep) noexcept { return reinterpret_cast<Node*>(rep); }

constexpr Code code_of(Rep rep) noexcept {
  return is_node(rep) ? node_of(rep)->head.code() : static_cast<Code>(rep & kBareCodeMask);
}

// An error that is only its code. Every way of making an error falls back to this when memory runs out.
constexpr Rep bare_error(Code code) noexcept { return static_cast<Rep>(code); }

// The functions that lib/ defines. None of them fails: without memory a new error is bare, and an extended
// one stays as it was. Each takes over the reference in `inner`. `caller` is the return address at which a
// stack trace starts, if capture_stack_traces() is on.

UPSHOT_INTERNAL_API void retain(Rep node) noexcept;
UPSHOT_INTERNAL_API void release(Rep node) noexcept;

// Both give the message of an error. The first returns a text that the error keeps, and the second a new one.
UPSHOT_INTERNAL_API const std::string& kept_message(Rep error) noexcept;
UPSHOT_INTERNAL_API std::string message_of(Rep error) noexcept;

// The room that a node needs.
struct Extent {
  std::uint32_t count;  // Of arguments.
  std::uint32_t size;   // The size of the Node, the arguments and their bytes, rounded up to 8.
};

constexpr Extent extent_of(std::size_t count, std::uint64_t bytes) noexcept {
  const std::uint64_t size = (sizeof(Node) + std::uint64_t{count} * sizeof(Argument) + bytes + 7) / 8 * 8;
  return {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(size)};
}

// An error with a new node, whose arguments and their bytes are still to be written.
struct Started {
  Rep error;
  Argument* arguments;  // Null if there was no memory.
};

// Every error begins in start_error, and everything that is added to one in start_layer. The gdb command
// upshot-break stops in the first, and reads its parameters.
UPSHOT_INTERNAL_API Started start_error(Head head, const char* format, const char* file, const char* function,
                                        Extent extent, const void* caller) noexcept;
UPSHOT_INTERNAL_API Started start_layer(Rep inner, Head head, const char* format, const char* file,
                                        const char* function, Extent extent) noexcept;

// These two call start_error and start_layer, and then write the arguments, which may be of any Kind.
UPSHOT_INTERNAL_API Rep new_error(Head head, const char* format, const char* file, const char* function,
                                  Arguments arguments, const void* caller) noexcept;
UPSHOT_INTERNAL_API Rep new_layer(Rep inner, Head head, const char* format, const char* file,
                                  const char* function, Arguments arguments) noexcept;

UPSHOT_INTERNAL_API Rep add_hop(Rep inner, std::source_location where) noexcept;
// Appends one piece to the context that << builds after a macro. `before` is the error without that context.
UPSHOT_INTERNAL_API Rep add_piece(Rep inner, Rep before, const Argument& piece) noexcept;
// Captures the stack from the caller outwards, unless the error already has one.
UPSHOT_INTERNAL_API Rep add_stack(Rep inner) noexcept;
// Gives `inner` a hop and a hint. The hint shows `expression` with the two values from the newest hint of
// `source`.
UPSHOT_INTERNAL_API Rep add_hint_of(Rep inner, Rep source, const char* file, int line, const char* function,
                                    const char* expression) noexcept;
// The Internal error that stands in for an OK Status given where an error was needed.
UPSHOT_INTERNAL_API Rep error_for_ok_status(const char* file, int line, const char* function) noexcept;
// Makes the given place the origin of an error that an Adapter has just made. An error that the Adapter only
// passed on keeps its origin.
UPSHOT_INTERNAL_API Rep claim_origin(Rep inner, const char* file, int line, const char* function) noexcept;

}  // namespace upshot::internal::v2
