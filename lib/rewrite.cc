// detached() and redacted(): both rebuild an error out of plain data, and the second hides values on the way.
#include <atomic>
#include <cstring>
#include <functional>
#include <unordered_map>

#include "attempt.h"
#include "detail.h"

namespace upshot {
namespace internal {
namespace {

// A copy of a file or function name that lasts as long as the process, since a Location may outlive its
// Status. There is one for each name, so their number is bounded by the code that was ever loaded.
const char* intern(std::string_view name) {
  struct Entry {
    std::string name;
    Entry* next;
  };
  static constinit std::atomic<Entry*> buckets[1024] = {};
  std::atomic<Entry*>& bucket = buckets[std::hash<std::string_view>{}(name) % std::size(buckets)];
  for (const Entry* entry = bucket; entry != nullptr; entry = entry->next) {
    if (entry->name == name) return entry->name.c_str();
  }
  auto* const entry = new Entry{std::string(name), bucket};
  while (!bucket.compare_exchange_weak(entry->next, entry)) {
  }
  return entry->name.c_str();
}

class Rewriter {
 public:
  explicit Rewriter(bool hide) : hide_(hide) {}

  // Inner errors first, from a list and not by recursion, and each shared one only once.
  Status rewrite(Rep top) {
    for (std::vector<Rep> pending = {top}; !pending.empty();) {
      const Rep error = pending.back();
      const std::size_t before = pending.size();
      if (!done_.contains(error)) {
        for (const Node* node : parts_of(error)) {
          for (const Argument& argument : arguments_of(*node)) {
            if (argument.kind == Kind::kError && !done_.contains(argument.integer))
              pending.push_back(argument.integer);
          }
        }
        if (pending.size() != before) continue;
        done_.emplace(error, rebuild(error));
      }
      pending.pop_back();
    }
    return done_.at(top);
  }

 private:
  // The nodes, root first, less the causes that a newer one has taken in.
  static std::vector<const Node*> parts_of(Rep error) {
    std::vector<const Node*> nodes = oldest_first(error);
    const Node* const cause = find_node(error, Role::kCause);
    std::erase_if(nodes, [&](const Node* node) { return node->head.role == Role::kCause && node != cause; });
    return nodes;
  }

  Status rebuild(Rep error) {
    const std::vector<const Node*> nodes = parts_of(error);
    if (nodes.empty()) return copy_of(error);
    Status copy = copy_of(nodes[0]->inner);
    for (const Node* node : nodes) copy_node(copy, *node);
    copy_places(copy, copy_of(error));
    return copy;
  }

  // Like extend(), but also starts the chain.
  static void push(Status& copy, const Node& node, Role role, int flags, const char* format,
                   std::span<const Argument> arguments) {
    const Head head = head_of(role, static_cast<Code>(node.head.code), flags);
    copy = StatusAccess::adopt(new_node(StatusAccess::take(copy), head, format, arguments));
  }

  void copy_node(Status& copy, const Node& node) {
    switch (node.head.role) {
      case Role::kMessage:
      case Role::kContext:
      case Role::kHint:
      case Role::kNote:
        return copy_text(copy, node, node.head.role);
      case Role::kTyped:
        copy_text(copy, node, Role::kMessage);
        return is_named(node) ? copy_named(copy, node) : void();
      case Role::kDetail:
      case Role::kNamed:
        return is_named(node) ? copy_named(copy, node) : copy_text(copy, node, Role::kNote);
      case Role::kJoin:
      case Role::kMembers:
      case Role::kCause:
        return copy_errors(copy, node);
      case Role::kStack:
        return push(copy, node, Role::kStack, kHasStack, nullptr, arguments_of(node));
      case Role::kHops:
      case Role::kPlaces:
      case Role::kOriginal:
        return;
    }
  }

  void copy_text(Status& copy, const Node& node, Role role) const {
    with_message_of(node, [&](const char* format, std::span<const Argument> given) {
      std::vector<Argument> arguments(given.begin(), given.end());
      if ((node.head.flags & kOwnFormat) != 0) arguments.pop_back();
      for (Argument& argument : arguments) {
        if (hide_ && !argument.safe) argument = integer_argument(Kind::kRedacted, 0);
      }
      arguments.push_back(pointer_argument(Kind::kText, format, std::strlen(format) + 1));
      push(copy, node, role, kOwnFormat | (node.head.flags & kRelayed), format, arguments);
    });
  }

  void copy_named(Status& copy, const Node& node) const {
    PortableDetail detail = named_form(node);
    if (hide_ && is_request(detail.domain, detail.reason)) {
      // A peer may have added fields of its own.
      std::erase_if(detail.fields, [](const auto& field) {
        return field.first != "id" && field.first != "error_code" && field.first != "name";
      });
    } else if (hide_) {
      // Upshot's other details say nothing once hidden, and the names of some are a peer's data.
      if (detail.domain == kOwnDomain) return;
      for (auto& field : detail.fields) field.second = "<redacted>";
    }
    add_named(copy, detail, is_the_error(node));
  }

  void copy_errors(Status& copy, const Node& node) const {
    std::vector<Argument> arguments(arguments_of(node).begin(), arguments_of(node).end());
    for (Argument& argument : arguments) {
      if (argument.kind == Kind::kError) argument = error_argument(done_.at(argument.integer));
    }
    push(copy, node, node.head.role, 0, nullptr, arguments);
  }

  static void copy_places(Status& copy, const Status& error) {
    std::vector<Location> places = error.return_trace();
    if (places.empty() && error.origin().line() == 0) return;
    places.insert(places.begin(), error.origin());
    std::vector<Argument> arguments;
    for (const Location& place : places) {
      arguments.insert(arguments.end(), {pointer_argument(Kind::kAddress, intern(place.file())),
                                         pointer_argument(Kind::kAddress, intern(place.function())),
                                         to_argument(place.line())});
    }
    extend(copy, head_of(Role::kPlaces), nullptr, arguments);
  }

  bool hide_;
  std::unordered_map<Rep, Status> done_;
};

// Falls back to the bare code, since the original would be neither detached nor redacted.
Status rewrite(const Status& error, bool hide) {
  if (!is_node(rep_of(error))) return error;
  Status copy = StatusAccess::adopt(static_cast<Rep>(error.code()));
  attempt([&] { copy = Rewriter(hide).rewrite(rep_of(error)); });
  return copy;
}

}  // namespace
}  // namespace internal

Status Status::redacted() const noexcept { return internal::rewrite(*this, true); }

Status Status::detached() const noexcept { return internal::rewrite(*this, false); }

}  // namespace upshot
