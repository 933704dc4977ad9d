// How an error is stored, and the inline code that makes one quickly. Only this header, lib/record/ and the
// gdb printer know any of it: other code calls the functions, and never names a Node, a Head or a Role.
//
// A Status is one word, a Rep:
//
//   0          success
//   1 to 127   a bare code, for an error that found no memory, was moved from, or stands for a missing value
//   otherwise  a counted pointer to a Node
//
// An error is a chain of nodes, newest first. The last is its root: a text, a typed error or a join. Each one
// before it is a layer that adds one thing, such as a context or a cause. Extending an error therefore copies
// nothing, and errors share the nodes that they have in common.
//
// A node is 256 bytes, so that a thread can reuse it for any error:
//
//   | Node | Arguments | their bytes | return trace -> ... free |
//
// It keeps a format and its arguments rather than a message, since most errors are dropped unread. Arguments
// that would leave room for fewer than 8 hops go after the 256 bytes, in the same allocation.
//
// Copies share a node without a lock. A writer, which adds a hop or sets the origin, does so only while it
// holds the one reference. A reader changes only `marks` and `messages`, and does so atomically.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>

#include "upshot/format.h"
#include "upshot/location.h"

namespace upshot::internal::v2 {

// The layout.

using Rep = std::uintptr_t;

inline constexpr Rep kBareCodeMask = 31;
inline constexpr Rep kMovedFrom = 32 | static_cast<Rep>(Code::Internal);
inline constexpr Rep kNoValue = 64 | static_cast<Rep>(Code::Internal);
inline constexpr Rep kMaxBare = 127;

inline constexpr std::size_t kNodeSize = 256;
inline constexpr std::size_t kLastHop = kNodeSize - sizeof(std::source_location);
inline constexpr std::uint64_t kOwner = 512;

// What a node is for, and what its arguments are.
enum class Role : std::uint8_t {
  // Roots.
  kMessage,  // Those of its format.
  kTyped,    // The address of a DetailType, and that of an object in the node: the typed error.
  kJoin,     // A text, which is the message if there is a format; its count; its weight; its members.
  // Layers.
  kContext,  // Those of its format.
  kHint,     // Those of its format: what a failed check expected.
  kNote,     // Those of its format: a line for report() alone.
  kCause,    // An error. It takes the place of any older cause in the chain.
  kDetail,   // As kTyped, for a detail that was attached.
  kNamed,    // A detail as texts: domain, reason, then each field's name and value.
  kForeign,  // As kTyped, with an ObjectType: an object that the error keeps alive, such as an exception.
  kHops,     // None. It is there for its place, or its room for hops.
  kStack,    // Whether it was cut, the addresses as one block of bytes, and a count of loaded libraries.
  kOrigin,   // None. Its place is the error's origin.
  kCode,     // None. Its code is the error's, and a typed error under it is only a detail.
  kAlso,     // An error, whose text ends the message.
  kWasType,  // What fingerprint() needs of a typed error that a copy dropped: its name, or domain and reason.
  kNoRequest,  // None. It hides each Request that was attached under it.
};

// Flags about one node.
inline constexpr unsigned kPartial = 1U << 0;  // See FormatCheck.
inline constexpr unsigned kLarge = 1U << 1;    // The arguments are after the first 256 bytes.
inline constexpr unsigned kOwns = 1U << 2;     // It holds an object or other errors, which must go with it.
// This kNamed layer is the error itself, and not attached to it.
inline constexpr unsigned kIsError = 1U << 3;
// The text is not the program's own: it is an exception's, the system's or a peer's.
inline constexpr unsigned kOutsideText = 1U << 4;
inline constexpr unsigned kCopy = 1U << 5;  // detached() or redacted() made this root.
// Two arguments that this root never prints follow the others: the table and the value of an ErrorNumber.
inline constexpr unsigned kNumbered = 1U << 6;
inline constexpr unsigned kFromErrno = 1U << 7;  // The oldest context over this root has from_errno's format.
// Flags about the whole chain from here to the root. Each layer inherits these.
inline constexpr unsigned kHasStack = 1U << 8;
inline constexpr unsigned kHasRequest = 1U << 9;
inline constexpr unsigned kHasCause = 1U << 10;
inline constexpr unsigned kHasOrigin = 1U << 12;  // It has a kOrigin layer.
inline constexpr unsigned kHasAlso = 1U << 13;
inline constexpr unsigned kExtended = 1U << 11;  // It has more than a root and traces.

// Code, role, flags and line in one register. At nearly every call site it is a constant.
class Head {
 public:
  constexpr explicit Head(Role role, unsigned flags = 0, Code code = Code::Ok, int line = 0) noexcept
      : bits_(static_cast<std::uint64_t>(code) | static_cast<std::uint64_t>(role) << 8 |
              std::uint64_t{flags} << 16 | std::uint64_t{static_cast<std::uint32_t>(line)} << 32) {}

  // The newest node's code is the error's. A layer copies the one under it.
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
  // kOwner * (owners - 1) + the offset of the next free hop. One comparison then says "unshared, with room".
  std::uint64_t state;
  Head head;
  // A layer of hops or a detail has no format. It keeps here the Rep that ends its run of such layers.
  const char* format;
  // With `function` and the head's line, a place. That of a root is the origin, and that of a layer a hop,
  // unless its line is 0.
  const char* file;
  const char* function;
  Rep inner;            // The rest of the chain, which is 0 after the root.
  Rep root;             // A layer's way to the end of the chain. A root leaves it unset.
  std::uint32_t count;  // Of arguments.
  std::uint16_t first_hop;
  std::uint16_t marks;    // Whether it has been read, in a build with UPSHOT_AUDIT.
  KeptMessage* messages;  // What message() has returned references to, or null.
};

constexpr bool is_node(Rep rep) noexcept {
  UPSHOT_INTERNAL_HOST_ONLY();
  return rep > kMaxBare;
}

inline Node* node_of(Rep rep) noexcept { return reinterpret_cast<Node*>(rep); }

constexpr Code code_of(Rep rep) noexcept {
  return is_node(rep) ? node_of(rep)->head.code() : static_cast<Code>(rep & kBareCodeMask);
}

// An error that is only its code. This is what every way of making one falls back to without memory.
constexpr Rep bare_error(Code code) noexcept { return static_cast<Rep>(code); }

// The library's side. None of these fails: without memory a new error is bare, and an extended one stays as
// it was. Each takes over the reference in `inner`. `caller` is the return address at which a stack trace
// starts, if capture_stack_traces() is on.

UPSHOT_INTERNAL_API void retain(Rep node) noexcept;
UPSHOT_INTERNAL_API void release(Rep node) noexcept;

// The message of an error, as a text that the error keeps, and as one for the caller to keep.
UPSHOT_INTERNAL_API const std::string& kept_message(Rep error) noexcept;
UPSHOT_INTERNAL_API std::string message_of(Rep error) noexcept;

// The room that a node needs.
struct Extent {
  std::uint32_t count;  // Of arguments.
  std::uint32_t size;   // Of the Node, the arguments and their bytes, rounded up to 8.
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

// The same two, which also write the arguments, whatever their kinds.
UPSHOT_INTERNAL_API Rep new_error(Head head, const char* format, const char* file, const char* function,
                                  Arguments arguments, const void* caller) noexcept;
UPSHOT_INTERNAL_API Rep new_layer(Rep inner, Head head, const char* format, const char* file,
                                  const char* function, Arguments arguments) noexcept;

UPSHOT_INTERNAL_API Rep add_hop(Rep inner, std::source_location where) noexcept;
// Adds a piece to a context that << builds. `before` is the error as it was without that context.
UPSHOT_INTERNAL_API Rep add_piece(Rep inner, Rep before, const Argument& piece) noexcept;
UPSHOT_INTERNAL_API Rep add_stack(Rep inner) noexcept;  // From the caller outwards, unless it has one.
// Gives `inner` a hop, and a hint with this expression and the values in the newest one that `source` has.
UPSHOT_INTERNAL_API Rep add_hint_of(Rep inner, Rep source, const char* file, int line, const char* function,
                                    const char* expression) noexcept;
// The Internal error that stands in for an OK Status given where an error was needed.
UPSHOT_INTERNAL_API Rep ok_is_no_error(const char* file, int line, const char* function) noexcept;
// Makes `where` the origin of an error that an Adapter has just made. One that the Adapter only passed on
// keeps its own.
UPSHOT_INTERNAL_API Rep claim_origin(Rep inner, const char* file, int line, const char* function) noexcept;

// The fast paths.
//
// A call site only loads registers. It calls a maker that is out of line, one for each list of argument
// types. Knowing those types, the maker copies numbers and strings straight into the node.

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

// Whether the argument can be copied as it is. Anything else is left to new_error() and new_layer(), which
// measure it, print it, or read the format to see how much of it to keep.
constexpr bool is_plain(const Argument& argument, Head head) noexcept {
  return argument.kind < Kind::kText ||
         (argument.kind < Kind::kCString && !head.has(kPartial) && argument.size <= kMaxMessage);
}

constexpr std::size_t bytes_behind(const Argument& argument) noexcept {
  return argument.kind >= Kind::kText ? argument.size : 0;
}

UPSHOT_INTERNAL_INLINE void write_argument(const Argument& argument, Argument* place, char*& bytes) noexcept {
  ::new (place) Argument(argument);
  if (argument.kind < Kind::kText) return;
  place->pointer = bytes;
  bytes += argument.size;
}

UPSHOT_INTERNAL_INLINE void write_bytes(const Argument& argument, char*& bytes) noexcept {
  if (argument.kind < Kind::kText) return;
  std::char_traits<char>::copy(bytes, static_cast<const char*>(argument.pointer), argument.size);
  bytes += argument.size;
}

// Writes the bytes last, so that little has to stay in registers across the calls that copy them.
template <class... A>
UPSHOT_INTERNAL_INLINE Rep fill(Started started, const A&... arguments) noexcept {
  if constexpr (sizeof...(A) > 0) {
    if (Argument* place = started.arguments) [[likely]] {
      char* bytes = reinterpret_cast<char*>(place + sizeof...(A));
      char* next = bytes;
      (internal::write_argument(arguments, place++, next), ...);
      (internal::write_bytes(arguments, bytes), ...);
    }
  }
  return started.error;
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep error_with(Head head, const char* format, const char* file, const char* function,
                                      const void* caller, A... arguments) noexcept {
  if (!(internal::is_plain(arguments, head) && ...)) [[unlikely]] {
    return internal::new_error(head, format, file, function, {arguments...}, caller);
  }
  const Extent extent = internal::extent_of(sizeof...(A), (internal::bytes_behind(arguments) + ... + 0));
  return internal::fill(start_error(head, format, file, function, extent, caller), arguments...);
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep layer_with(Rep inner, Head head, const char* format, const char* file,
                                      const char* function, A... arguments) noexcept {
  if (!(internal::is_plain(arguments, head) && ...)) [[unlikely]] {
    return internal::new_layer(inner, head, format, file, function, {arguments...});
  }
  const Extent extent = internal::extent_of(sizeof...(A), (internal::bytes_behind(arguments) + ... + 0));
  return internal::fill(start_layer(inner, head, format, file, function, extent), arguments...);
}

// A maker copies its arguments itself only where that pays: measuring a C string would make it several times
// as large, and so would an unoptimised build.
template <class T>
concept MayBeCString = std::is_convertible_v<const T&, const char*>;

template <class T>
using Passed = std::conditional_t<std::is_scalar_v<T>, std::remove_cv_t<T>, const T&>;

template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_root(Head head, const char* format, const char* file, const char* function,
                                    Passed<Args>... args) noexcept {
  if constexpr (!(MayBeCString<Args> || ...)) {
    return internal::error_with(head, format, file, function, UPSHOT_INTERNAL_CALLER,
                                internal::to_argument(args)...);
  } else {
    return internal::new_error(head, format, file, function, {internal::to_argument(args)...},
                               UPSHOT_INTERNAL_CALLER);
  }
}

template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_layer(Rep inner, Head head, const char* format, const char* file,
                                     const char* function, Passed<Args>... args) noexcept {
  if constexpr (kOptimised && !(MayBeCString<Args> || ...)) {
    return internal::layer_with(inner, head, format, file, function, internal::to_argument(args)...);
  } else {
    return internal::new_layer(inner, head, format, file, function, {internal::to_argument(args)...});
  }
}

// For a layer that has no place.
template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_plain_layer(Rep inner, Head head, const char* format,
                                           Passed<Args>... args) noexcept {
  return internal::layer_with(inner, head, format, nullptr, nullptr, internal::to_argument(args)...);
}

// What the other headers call.

// Whose words a text holds: the program's own, or those of an exception, the system or a peer.
enum class Source : unsigned { kProgram = 0, kOutside = kOutsideText };

template <std::size_t Count>
constexpr unsigned flags_of(const CheckedFormat<Count>& format) noexcept {
  return format.form == format.kPartialLiteral ? kPartial : 0U;
}

// Tells the compiler what it cannot see through a call, so that it tests for OK no more.
UPSHOT_INTERNAL_INLINE constexpr Rep known_error(Rep error) noexcept {
  UPSHOT_INTERNAL_ASSUME(error != 0);
  return error;
}

template <std::size_t Count>
UPSHOT_INTERNAL_INLINE Head head_of_error(Code code, Source source,
                                          const CheckedFormat<Count>& format) noexcept {
  return Head(Role::kMessage, static_cast<unsigned>(source) | internal::flags_of(format), failure_code(code),
              format.where.line());
}

// An unoptimised build has no use for a maker for each list of types.
template <std::size_t Count>
Rep make_any_error(Code code, Source source, const CheckedFormat<Count>& format,
                   Arguments arguments) noexcept {
  return new_error(internal::head_of_error(code, source, format), format.text, format.where.file(),
                   format.where.function(), arguments, UPSHOT_INTERNAL_CALLER);
}

template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_error(Code code, Source source, const Format<Args...>& format,
                                             const Args&... args) noexcept {
  if constexpr (!kOptimised && sizeof...(Args) > 0) {
    return internal::make_any_error(code, source, format, {internal::to_argument(args)...});
  } else {
    const Head head = internal::head_of_error(code, source, format);
    const Location& origin = format.where;
    if constexpr (sizeof...(Args) == 0) {
      if (format.is_verbatim()) {
        return known_error(internal::make_root<std::string_view>(head, "%s", origin.file(), origin.function(),
                                                                 format.verbatim()));
      }
    }
    return internal::known_error(
        internal::make_root<Args...>(head, format.text, origin.file(), origin.function(), args...));
  }
}

template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_context(Rep inner, const Format<Args...>& format,
                                               const Args&... args) noexcept {
  const Head head(Role::kContext, internal::flags_of(format));
  if constexpr (sizeof...(Args) == 0) {
    if (format.is_verbatim()) {
      return known_error(internal::make_plain_layer<std::string_view>(inner, head, "%s", format.verbatim()));
    }
  }
  return internal::known_error(internal::make_plain_layer<Args...>(inner, head, format.text, args...));
}

// A context and a hop in one node.
template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_context_at(Rep inner, const Location& hop,
                                                  const Format<Args...>& format,
                                                  const Args&... args) noexcept {
  const Head head(Role::kContext, internal::flags_of(format), Code::Ok, hop.line());
  if constexpr (sizeof...(Args) == 0) {
    if (format.is_verbatim()) {
      return internal::make_layer<std::string_view>(inner, head, "%s", hop.file(), hop.function(),
                                                    format.verbatim());
    }
  }
  return internal::make_layer<Args...>(inner, head, format.text, hop.file(), hop.function(), args...);
}

// What a failed check expected, and a hop, in one node. The expression is source text, so redacted() keeps
// it.
template <class... Values>
UPSHOT_INTERNAL_INLINE Rep make_hint(Rep inner, const Location& hop, const char* expression,
                                     const Values&... values) noexcept {
  if (inner == 0) [[unlikely]] {
    inner = ok_is_no_error(hop.file(), hop.line(), hop.function());
  }
  const char* const format = sizeof...(Values) == 0 ? "expected %s" : "expected %s, but got %v and %v";
  return internal::layer_with(
      inner, Head(Role::kHint, 0, Code::Ok, hop.line()), format, hop.file(), hop.function(),
      internal::to_argument(upshot::safe(std::string_view(expression))), internal::to_argument(values)...);
}

inline Rep make_note(Rep inner, Source source, std::string_view line) noexcept {
  return make_plain_layer<std::string_view>(inner, Head(Role::kNote, static_cast<unsigned>(source)), "%s",
                                            line);
}

}  // namespace upshot::internal::v2
