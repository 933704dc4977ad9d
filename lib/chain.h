// Reading and making the nodes that upshot/internal/node.h describes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "text.h"
#include "upshot/internal/node.h"
#include "upshot/internal/status_access.h"

namespace upshot::internal {

inline Rep rep_of(const Status& status) noexcept { return StatusAccess::rep(status); }

inline Status copy_of(Rep rep) noexcept {
  if (is_node(rep)) retain(rep);
  return StatusAccess::adopt(rep);
}

// The nodes of an error, newest first.
class Chain {
 public:
  struct Iterator {
    Rep rep;
    const Node& operator*() const noexcept { return *node_of(rep); }
    void operator++() noexcept { rep = node_of(rep)->inner; }
    bool operator!=(std::nullptr_t) const noexcept { return is_node(rep); }
  };

  explicit Chain(Rep error) noexcept : error_(error) {}
  Iterator begin() const noexcept { return {error_}; }
  static std::nullptr_t end() noexcept { return nullptr; }

 private:
  Rep error_;
};

// The same, root first.
std::vector<const Node*> oldest_first(Rep error);

inline bool has_flag(Rep error, Flag flag) noexcept {
  return is_node(error) && (node_of(error)->head.flags & flag) != 0;
}

// The newest node with that role, or null.
inline const Node* find_node(Rep error, Role role) noexcept {
  for (const Node& node : Chain(error)) {
    if (node.head.role == role) return &node;
  }
  return nullptr;
}

inline std::span<const Argument> arguments_of(const Node& node) noexcept {
  const std::size_t offset = (node.head.flags & kLarge) != 0 ? kNodeSize : sizeof(Node);
  return {reinterpret_cast<const Argument*>(reinterpret_cast<const char*>(&node) + offset), node.count};
}

inline std::span<const std::source_location> hops_of(const Node& node) noexcept {
  const std::size_t end = UPSHOT_INTERNAL_LOAD_ACQUIRE(node.state) % kOwner;
  return {reinterpret_cast<const std::source_location*>(reinterpret_cast<const char*>(&node) +
                                                        node.head.first_hop),
          (end - node.head.first_hop) / sizeof(std::source_location)};
}

inline std::string_view text_of(const Argument& argument) noexcept {
  return {static_cast<const char*>(argument.pointer), argument.size};
}

inline bool holds_object(const Node& node) noexcept {
  return node.head.role == Role::kTyped || node.head.role == Role::kDetail ||
         node.head.role == Role::kOriginal;
}
inline const DetailType& type_of(const Node& node) noexcept {
  return *static_cast<const DetailType*>(arguments_of(node)[0].pointer);
}
inline const void* object_of(const Node& node) noexcept { return arguments_of(node)[1].pointer; }

// Calls f(format, arguments) for a node that has a message: a text or a typed one.
template <class F>
void with_message_of(const Node& node, F f) {
  if (!holds_object(node)) return f(node.format, arguments_of(node));
  type_of(node).message(object_of(node), {&f, [](void* self, const char* format, Arguments arguments) {
                                            (*static_cast<F*>(self))(format, std::span(arguments));
                                          }});
}

// Making nodes (node.cc). `inner` is 0 for a root, which takes its code from `head`. Each takes over
// `inner`, shares any kError argument, and without memory gives back `inner` or the bare code.
Rep new_node(Rep inner, Head head, const char* format, std::span<const Argument> arguments) noexcept;
Rep new_object(Rep inner, Head head, const DetailType& type, const void* object, bool move) noexcept;
// Gives a new root its origin and, if capture_stack_traces() is on, a stack from `caller`.
Rep begin_error(Rep root, std::source_location origin, const void* caller) noexcept;

// These two do nothing on OK.
inline void extend(Status& error, Head head, const char* format,
                   std::span<const Argument> arguments) noexcept {
  if (!error.ok()) error = StatusAccess::adopt(new_node(StatusAccess::take(error), head, format, arguments));
}
inline void extend(Status& error, Head head, const char* format, Arguments arguments) noexcept {
  extend(error, head, format, std::span(arguments));
}

inline Argument error_argument(const Status& error) noexcept {
  return integer_argument(Kind::kError, rep_of(error));
}

// Joins (join.cc).
// The kJoin or kMembers node of an error, or null.
const Node* members_node(Rep error) noexcept;
inline std::span<const Argument> members_in(const Node& node) noexcept {
  return arguments_of(node).subspan(1);
}
// The members of a join, with plain joins among them flattened; none for any other error.
std::vector<Status> members_of(Rep error);
// Puts joined errors on an error that has a message of its own.
void add_members(Status& error, std::span<const Status> members);

// Messages (message.cc).
struct MessageParts {
  bool hints = true;
  bool members = true;  // If false, a join's own text is the count of its members.
};
std::string message_of(Rep error, MessageParts parts) noexcept;
// The hints of the error itself, without their parentheses.
std::string hint_of(Rep error) noexcept;
std::string text_of(const Node& node) noexcept;

}  // namespace upshot::internal
