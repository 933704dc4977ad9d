// Reading and making the nodes that upshot/internal/record.h describes. Only lib/record/ includes this.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "text/text.h"
#include "upshot/status.h"

namespace upshot::internal::v2 {

inline Rep rep_of(const Node& node) noexcept { return reinterpret_cast<Rep>(&node); }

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

// The end of the chain: a root node, or a bare code.
inline Rep root_of(Rep error) noexcept {
  return is_node(error) && node_of(error)->inner != 0 ? node_of(error)->root : error;
}

inline bool has_role(Rep rep, Role role) noexcept {
  return is_node(rep) && node_of(rep)->head.role() == role;
}

// A trace layer only says where the error has been. It leaves the error's meaning as it was.
constexpr bool is_trace(Role role) noexcept {
  return role == Role::kHops || role == Role::kStack || role == Role::kOrigin;
}

inline bool has_flag(Rep rep, unsigned flag) noexcept { return is_node(rep) && node_of(rep)->head.has(flag); }

// Whether more than one Status or node refers to this node. If not, a walk can reach it in only one way.
inline bool is_shared(Rep rep) noexcept {
  return is_node(rep) && UPSHOT_INTERNAL_LOAD_ACQUIRE(node_of(rep)->state) >= kOwner;
}

// These two skip a whole run of consecutive layers in one step, by the shortcut that such a layer keeps in
// `format`. Many errors may share one long run, and each would otherwise read all of it.
inline Rep past_hops(Rep rep) noexcept {
  return has_role(rep, Role::kHops) ? reinterpret_cast<Rep>(node_of(rep)->format) : rep;
}
inline Rep past_hops_and_details(Rep rep) noexcept {
  rep = past_hops(rep);
  const bool is_detail = has_role(rep, Role::kDetail) || has_role(rep, Role::kNamed);
  return is_detail ? reinterpret_cast<Rep>(node_of(rep)->format) : rep;
}

// The newest node in the chain that has `role`, or null.
inline const Node* find_node(Rep error, Role role) noexcept {
  for (const Node& node : Chain(error)) {
    if (node.head.role() == role) return &node;
  }
  return nullptr;
}

inline std::span<const Argument> arguments_of(const Node& node) noexcept {
  const std::size_t offset = node.head.has(kLarge) ? kNodeSize : sizeof(Node);
  return {reinterpret_cast<const Argument*>(reinterpret_cast<const char*>(&node) + offset), node.count};
}

inline std::string_view text_of(const Argument& argument) noexcept {
  return {static_cast<const char*>(argument.pointer), argument.size};
}

inline Rep error_in(const Argument& argument) noexcept { return static_cast<Rep>(argument.integer); }

// The hops that were recorded in the node itself, oldest first.
inline std::span<const std::source_location> inline_hops(const Node& node) noexcept {
  const auto end = static_cast<std::size_t>(UPSHOT_INTERNAL_LOAD_ACQUIRE(node.state) % kOwner);
  return {
      reinterpret_cast<const std::source_location*>(reinterpret_cast<const char*>(&node) + node.first_hop),
      (end - node.first_hop) / sizeof(std::source_location)};
}

inline Location place_of(const Node& node) noexcept { return {node.file, node.head.line(), node.function}; }

// Calls f(Location) for each hop in the node, oldest first.
template <class F>
void for_each_hop(const Node& node, F f) {
  if (node.inner != 0 && node.head.line() != 0 && node.head.role() != Role::kOrigin) f(place_of(node));
  for (const std::source_location& hop : inline_hops(node)) f(Location(hop));
}

// object_type_of() and object_of() need a node that holds an object. For type_of(), it must not be kForeign.
inline bool holds_object(const Node& node) noexcept {
  const Role role = node.head.role();
  return role == Role::kTyped || role == Role::kDetail || role == Role::kForeign;
}
inline const ObjectType& object_type_of(const Node& node) noexcept {
  return *static_cast<const ObjectType*>(arguments_of(node)[0].pointer);
}
inline const DetailType& type_of(const Node& node) noexcept {
  return static_cast<const DetailType&>(object_type_of(node));
}
inline const void* object_of(const Node& node) noexcept { return arguments_of(node)[1].pointer; }

// The positions of a kJoin node's arguments. The count and the weight are View's member_count() and weight().
enum JoinArgument : std::size_t { kJoinText, kJoinCount, kJoinWeight, kFirstMember };
inline std::span<const Argument> members_in(const Node& join) noexcept {
  return arguments_of(join).subspan(kFirstMember);
}

// Whether this thread is inside the destructor of a typed error that a node held.
bool is_destroying_an_object() noexcept;

struct Start;

// These two make a root or a layer, and copy the arguments in. Each error among them gains a reference.
Rep new_root(Role role, unsigned flags, Code code, const char* format, std::span<const Argument> arguments,
             const Start& start) noexcept;
Rep new_node(Rep inner, Head head, const char* format, std::span<const Argument> arguments,
             const char* file = nullptr, const char* function = nullptr) noexcept;

// Gives `receive` the format and the arguments of a node that has a text, or of the typed error in the node.
// This is the one place that runs a typed error's describe(), and it limits how deeply such calls nest.
void with_format_of(const Node& node, Callback<const char*, std::span<const Argument>> receive);

// The node's format with its arguments filled in, cut at kMaxMessage.
std::string text_of(const Node& node);

}  // namespace upshot::internal::v2
