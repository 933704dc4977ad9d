// Builds the message of an error from the formats and arguments in its nodes.
#include "record/message.h"

#include <memory>
#include <vector>

#include "record/view.h"
#include "text/format.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::string_view kAfterContext = ": ";
constexpr std::string_view kBetweenParts = "; ";  // Between members, and between hints.
constexpr std::string_view kBeforeHints = " (";
constexpr std::string_view kAfterHints = ")";

// Printing can recurse: a typed error may have a Status in a field, which the user's code prints, and also()
// nests errors too. So the depth has a limit. The total work has one too, because it doubles at every level
// if each error holds the previous one twice.
constexpr int kDeepestPrinted = 100;
constexpr std::size_t kMostPrintingWork = std::size_t{256} << 20;  // In bytes of text.
constexpr std::size_t kWorkForEachError = 1024;
constinit thread_local int printing_depth = 0;
constinit thread_local std::size_t printing_work = 0;

UPSHOT_INTERNAL_NOINLINE void count_printing_work(std::size_t bytes) { printing_work += bytes; }

class NestedPrinting {
 public:
  UPSHOT_INTERNAL_NOINLINE NestedPrinting() {
    if (printing_depth++ == 0) printing_work = 0;
    printing_work += kWorkForEachError;
    allowed_ = printing_depth <= kDeepestPrinted && printing_work <= kMostPrintingWork;
  }
  NestedPrinting(const NestedPrinting&) = delete;
  NestedPrinting& operator=(const NestedPrinting&) = delete;
  UPSHOT_INTERNAL_NOINLINE ~NestedPrinting() { --printing_depth; }

  bool allowed() const { return allowed_; }

 private:
  bool allowed_;
};

// Writes one part of a message, and cuts it at kMaxMessage even if `out` has room for more.
template <class Write>
void write_part(Text& out, Write write) {
  if (out.limit() <= kMaxMessage) return write(out);
  const auto part = std::make_unique<Text>();  // On the heap, to save stack at each level of nesting.
  write(*part);
  out.append(part->finish());
}

void write_node(Text& out, const Node& node) {
  if (!holds_object(node)) return write_format(out, node.format, arguments_of(node).data());
  const std::size_t before = out.view().size();
  with_format_of(node, [&](const char* format, std::span<const Argument> arguments) {
    write_format(out, format, arguments.data());
  });
  count_printing_work(out.view().size() - before);
}

// Writes each layer that has `role`, newest first, with `first` before the first and `between` before the
// others. Returns whether there was any.
bool write_layers(Text& out, Rep error, Role role, std::string_view first, std::string_view between) {
  bool any = false;
  for (Rep rep = error; has_flag(rep, kExtended) && !out.full();
       rep = past_hops_and_details(node_of(rep)->inner)) {
    if (!has_role(rep, role)) continue;
    out.append(any ? between : first);
    write_part(out, [&](Text& part) { write_node(part, *node_of(rep)); });
    any = true;
  }
  return any;
}

void write_contexts(Text& out, Rep error) {
  if (write_layers(out, error, Role::kContext, "", kAfterContext)) out.append(kAfterContext);
}

// Resolves Hints::kInseparable for one error and the errors inside it. If also() added to the error, none of
// their hints can be split off.
MessageParts parts_for(Rep error, MessageParts parts) {
  if (parts.hints == Hints::kInseparable && has_flag(error, kHasAlso)) parts.hints = Hints::kAll;
  return parts;
}

bool shows_hints(Rep error, Hints hints) {
  if (hints != Hints::kNecessary) return hints == Hints::kAll;
  const Rep root = root_of(error);
  if (!has_role(root, Role::kMessage)) return false;
  Text start(std::string_view(kDefaultCheckMessage).size() + 1);  // So small that it never allocates.
  write_node(start, *node_of(root));
  return start.view() == kDefaultCheckMessage;
}

// Whether the public gets only the name of the code.
bool is_withheld(Rep error, MessageParts parts) { return parts.to_public && View(error).is_private(); }

void write_own_text(Text& out, Rep error, MessageParts parts);

// Writes "(also ...)" around what to_string() gives for the added error. That error may have added errors of
// its own, to any depth.
void write_also(Text& out, const Node& also, Hints hints) {
  const NestedPrinting nested;
  out.append(" (also ");
  if (!nested.allowed()) out.append(kCutMark);
  for (View other(error_in(arguments_of(also)[0])); nested.allowed() && !out.full();) {
    out.append(error_name(other.code()));
    out.append(kAfterContext);
    write_contexts(out, other.identity());
    write_own_text(out, other.identity(), {hints});
    other = other.cause();
    if (other.ok() || hints == Hints::kNone) break;
    out.append("; caused by ");
  }
  out.append(")");
}

// Writes the hints, and then the errors that also() added.
void write_ending(Text& out, Rep error, MessageParts parts) {
  if (parts.to_public) return;
  if (shows_hints(error, parts.hints) && write_layers(out, error, Role::kHint, kBeforeHints, kBetweenParts)) {
    out.append(kAfterHints);
  }
  if (!has_flag(error, kHasAlso) || out.full()) return;
  const bool written = attempt([&] {
    std::vector<const Node*> alsos;  // Newest first.
    for (Rep rep = error; has_flag(rep, kHasAlso); rep = node_of(rep)->inner) {
      if (has_role(rep, Role::kAlso)) alsos.push_back(node_of(rep));
    }
    for (; !alsos.empty() && !out.full(); alsos.pop_back()) {
      write_part(out, [&](Text& part) { write_also(part, *alsos.back(), parts.hints); });
    }
  });
  if (!written) out.append(kCutMark);
}

void write_root(Text& out, Rep root) {
  if (is_node(root)) return write_part(out, [&](Text& part) { write_node(part, *node_of(root)); });
  out.append(root == kMovedFrom ? "(moved from)"
             : root == kNoValue ? "no value was set"
                                : "(no memory for the message)");
}

// The room in `out` bounds the work. Joins may nest to any depth, so a list of unfinished joins takes the
// place of recursion.
void write_members(Text& out, const Node& join, MessageParts parts) {
  struct Open {
    Rep error;
    std::span<const Argument> members;
    std::size_t next;
    MessageParts parts;
  };
  std::vector<Open> open = {{0, members_in(join), 0, parts}};
  while (!open.empty() && !out.full()) {
    Open& top = open.back();
    if (top.next == top.members.size()) {
      write_ending(out, top.error, top.parts);
      open.pop_back();
      continue;
    }
    if (top.next != 0) out.append(kBetweenParts);
    const Rep member = error_in(top.members[top.next++]);
    const Rep root = root_of(member);
    const MessageParts own_parts = parts_for(member, top.parts);
    if (!parts.to_public) write_contexts(out, member);
    if (is_withheld(member, parts) && !View(member).is_plain_join()) {
      out.append(error_name(code_of(member)));
    } else if (has_text_of_members(root)) {
      open.push_back({member, members_in(*node_of(root)), 0, own_parts});
    } else {
      write_root(out, root);
      write_ending(out, member, own_parts);
    }
  }
}

// Writes the whole message except the contexts.
void write_own_text(Text& out, Rep error, MessageParts parts) {
  parts = parts_for(error, parts);
  const Rep root = root_of(error);
  if (is_withheld(error, parts)) {
    out.append(error_name(code_of(error)));
  } else if (!has_text_of_members(root)) {
    write_root(out, root);
  } else if (parts.members) {
    if (!attempt([&] { write_members(out, *node_of(root), parts); })) out.append(kCutMark);
  } else {
    append(out, "%d errors", {to_argument(View(root).member_count())});
  }
  write_ending(out, error, parts);
}

// Rewrites a message that is over the limit. The error's own text has priority, and the contexts get the room
// that is left.
UPSHOT_INTERNAL_NOINLINE void write_cut_to_fit(Text& out, Rep error, MessageParts parts) {
  Text own(kMaxMessage - kCutMark.size() - kAfterContext.size());
  write_own_text(own, error, parts);
  const std::string_view own_text = own.finish();
  Text contexts(kMaxMessage - kAfterContext.size() - own_text.size());
  write_layers(contexts, error, Role::kContext, "", kAfterContext);
  out.clear();
  out.append(contexts.finish());
  out.append(kAfterContext);
  out.append(own_text);
}

UPSHOT_INTERNAL_NOINLINE void write_with_layers(Text& out, Rep error, MessageParts parts) {
  write_message(out, error, parts);
  if (out.full() && !parts.to_public && find_node(error, Role::kContext) != nullptr)
    write_cut_to_fit(out, error, parts);
}

}  // namespace

void with_format_of(const Node& node, Callback<const char*, std::span<const Argument>> receive) {
  if (!holds_object(node)) return receive(node.format, arguments_of(node));
  const NestedPrinting nested;
  if (!nested.allowed()) return receive(kCutMark.data(), {});
  // `receive` may throw for lack of memory, which must not be reported as a failure of describe().
  bool received = false;
  bool receiver_threw = false;
  attempt([&] {
    type_of(node).message(object_of(node), [&](const char* format, Arguments arguments) {
      received = true;
      receiver_threw = !attempt([&] { receive(format, arguments); });
    });
  });
  if (!received || receiver_threw) receive(received ? "(no memory for the message)" : "(printing threw)", {});
}

std::string text_of(const Node& node) {
  Text out;
  write_node(out, node);
  return std::string(out.finish());
}

void write_message(Text& out, Rep error, MessageParts parts) {
  if (!parts.to_public) write_contexts(out, error);
  write_own_text(out, error, parts);
}

UPSHOT_INTERNAL_NOINLINE bool is_printing() noexcept { return printing_depth != 0; }

// A text alone, or a text under the one hint of a failed check, takes a fast path. Most errors are those.
void write_fitted_message(Text& out, Rep error, MessageParts parts) noexcept {
  const Rep root = root_of(error);
  if (!has_role(root, Role::kMessage) || parts.to_public) return write_with_layers(out, error, parts);
  const Node& top = *node_of(error);
  const bool is_check = top.head.role() == Role::kHint && top.inner == root && parts.hints == Hints::kAll;
  if (top.head.has(kExtended) && !is_check) return write_with_layers(out, error, parts);
  write_format(out, node_of(root)->format, arguments_of(*node_of(root)).data());
  if (!is_check) return;
  out.append(kBeforeHints);
  write_format(out, top.format, arguments_of(top).data());
  out.append(kAfterHints);
}

std::string View::message(MessageParts parts) const noexcept {
  Text out;
  if (!ok()) write_fitted_message(out, rep_, parts);
  return out.to_string();
}

std::string message_of(Rep error) noexcept { return View(error).message(); }

std::string View::hint() const noexcept {
  Text out;
  if (!has_flag(rep_, kHasAlso)) write_layers(out, rep_, Role::kHint, "", kBetweenParts);
  return out.to_string();
}

}  // namespace upshot::internal::v2
