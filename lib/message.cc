// Builds the message of an error from the formats and arguments in its nodes.
#include "attempt.h"
#include "chain.h"

namespace upshot::internal {
namespace {

void write_node(Text& out, const Node& node) {
  if (!holds_object(node)) return write_format(out, node.format, arguments_of(node).data());
  const bool written = attempt([&] {
    with_message_of(node,
                    [&](const char* format, auto arguments) { write_format(out, format, arguments.data()); });
  });
  if (!written) out.append("(printing threw)");
}

// Writes each layer with that role, newest first, between the two texts. Says whether there was one.
bool write_layers(Text& out, Rep error, Role role, std::string_view first, std::string_view between) {
  bool any = false;
  for (const Node& node : Chain(error)) {
    if (node.head.role != role) continue;
    if (out.full()) break;
    out.append(any ? between : first);
    write_node(out, node);
    any = true;
  }
  return any;
}

void write_contexts(Text& out, Rep error) {
  if (write_layers(out, error, Role::kContext, "", ": ")) out.append(": ");
}

void write_hints(Text& out, Rep error, MessageParts parts) {
  if (parts.hints && write_layers(out, error, Role::kHint, " (", "; ")) out.append(")");
}

// Writes the root's text, unless it is a join: then returns it.
const Node* write_root(Text& out, Rep error) {
  while (is_node(error) && node_of(error)->inner != 0) error = node_of(error)->inner;
  if (!is_node(error)) {
    out.append(error == kMovedFrom ? "(moved from)" : "(no memory for the message)");
  } else if (node_of(error)->head.role == Role::kJoin) {
    return node_of(error);
  } else {
    write_node(out, *node_of(error));
  }
  return nullptr;
}

// With a list of its own and not by recursion, since joins may nest to any depth.
void write_members(Text& out, const Node& join, MessageParts parts) {
  struct Open {
    Rep error;
    std::span<const Argument> members;
    std::size_t next;
  };
  std::vector<Open> open = {{0, members_in(join), 0}};
  while (!open.empty() && !out.full()) {
    Open& top = open.back();
    if (top.next == top.members.size()) {
      write_hints(out, top.error, parts);
      open.pop_back();
      continue;
    }
    if (top.next != 0) out.append("; ");
    const Rep member = top.members[top.next++].integer;
    write_contexts(out, member);
    const Node* const inner = write_root(out, member);
    open.push_back({member, inner != nullptr ? members_in(*inner) : std::span<const Argument>(), 0});
  }
}

// All but the contexts.
void write_own_text(Text& out, Rep error, MessageParts parts) {
  if (const Node* const join = write_root(out, error)) {
    attempt([&] {
      if (parts.members) return write_members(out, *join, parts);
      append(out, "%d errors", {to_argument(members_of(error).size())});
    });
  }
  write_hints(out, error, parts);
}

// For a message over the limit: the contexts get the room that the error's own text leaves.
std::string message_cut_to_fit(Rep error, MessageParts parts) {
  constexpr std::string_view kSeparator = ": ";
  Text own(kMaxMessage - kCutMark.size() - kSeparator.size());
  write_own_text(own, error, parts);
  const std::string_view own_text = own.finish();
  Text contexts(kMaxMessage - kSeparator.size() - own_text.size());
  write_layers(contexts, error, Role::kContext, "", kSeparator);
  Text out;
  out.append(contexts.finish());
  out.append(kSeparator);
  out.append(own_text);
  return out.to_string();
}

UPSHOT_INTERNAL_NOINLINE std::string message_with_layers(Rep error, MessageParts parts) {
  Text out;
  write_contexts(out, error);
  write_own_text(out, error, parts);
  if (out.full() && find_node(error, Role::kContext) != nullptr) return message_cut_to_fit(error, parts);
  return out.to_string();
}

}  // namespace

std::string message_of(Rep error, MessageParts parts) noexcept {
  if (error == 0) return {};
  while (is_node(error) && node_of(error)->head.role == Role::kHops) error = node_of(error)->inner;
  if (!is_node(error) || node_of(error)->head.role != Role::kMessage)
    return message_with_layers(error, parts);
  Text out;
  write_format(out, node_of(error)->format, arguments_of(*node_of(error)).data());
  return out.to_string();
}

std::string hint_of(Rep error) noexcept {
  Text out;
  write_layers(out, error, Role::kHint, "", "; ");
  return out.to_string();
}

std::string text_of(const Node& node) noexcept {
  Text out;
  write_node(out, node);
  return out.to_string();
}

}  // namespace upshot::internal
