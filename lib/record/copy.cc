// detached() and redacted(). Both rebuild an error out of plain data, node by node, so that the copy shares
// its parts just as the original does. redacted() also hides values.
#include <algorithm>
#include <vector>

#include "record/build.h"
#include "record/detail.h"
#include "record/intern.h"
#include "record/walk.h"
#include "text/enumerator.h"
#include "text/format.h"
#include "upshot/request.h"

namespace upshot::internal::v2 {
namespace {

class Copier {
 public:
  explicit Copier(bool hide) : hide_(hide) {}

  template <class CopyOf>
  Status operator()(const Node& node, CopyOf copy_for) const {
    Status copy = copy_for(node.inner);
    switch (const Role role = node.head.role()) {
      case Role::kMessage:
      case Role::kContext:
      case Role::kHint:
      case Role::kNote:
        copy_text(copy, node, role);
        break;
      case Role::kTyped:
        copy_text(copy, node, Role::kMessage);
        is_named(node) ? copy_named(copy, node) : keep_type(copy, {to_argument(name_of(type_of(node)))});
        break;
      case Role::kDetail:
      case Role::kNamed:
        is_named(node) ? copy_named(copy, node) : copy_text(copy, node, Role::kNote);
        break;
      case Role::kJoin:
        copy = copy_join(node, copy_for);
        break;
      case Role::kCause:
        set_cause(copy, copy_for(error_in(arguments_of(node)[0])));
        break;
      case Role::kStack:
        push(copy, Head(Role::kStack, kHasStack), nullptr, arguments_of(node));
        break;
      case Role::kOrigin:
        set_origin(copy, intern(place_of(node)));
        break;
      case Role::kCode:
        set_code(copy, node.head.code());
        break;
      case Role::kNoRequest:
        hide_requests(copy);
        break;
      case Role::kAlso:
        add_also(copy, copy_for(error_in(arguments_of(node)[0])));
        break;
      case Role::kWasType:
        push(copy, Head(role), nullptr, arguments_of(node));
        break;
      case Role::kHops:
      case Role::kForeign:
        break;
    }
    for_each_hop(node, [&](const Location& hop) { add_hop(copy, intern(hop)); });
    return copy;
  }

 private:
  static void push(Status& copy, Head head, const char* format, std::span<const Argument> arguments) {
    copy = StatusAccess::adopt(new_node(StatusAccess::take(copy), head, format, arguments));
  }

  static void keep_type(Status& copy, Arguments names) { push(copy, Head(Role::kWasType), nullptr, names); }

  static Source source_of(const Node& node) { return static_cast<Source>(node.head.flags() & kOutsideText); }
  static Start start_of(const Node& root) { return {intern(place_of(root))}; }

  // Returns the arguments as the copy keeps them. If any must change, the result points into `changed`.
  std::span<const Argument> to_keep(const char* format, std::span<const Argument> given,
                                    std::vector<Argument>& changed) const {
    if (!hide_ && std::ranges::count(given, Kind::kEnumerator, &Argument::kind) == 0) return given;
    changed.assign(given.begin(), given.end());
    if (hide_) redact(format, changed);
    for (Argument& each : changed) {
      if (each.kind != Kind::kEnumerator) continue;
      each.pointer = intern(enumerator_name(each));
      each.element = 1;
    }
    return changed;
  }

  void copy_text(Status& copy, const Node& node, Role role) const {
    with_format_of(node, [&](const char* format, std::span<const Argument> given) {
      std::vector<Argument> changed;
      const std::span<const Argument> arguments = to_keep(format, given, changed);
      // A typed error's format may print only part of a field. kPartial makes the copy keep only that part.
      const unsigned flags = (node.head.flags() & (kOutsideText | kNumbered | kFromErrno)) |
                             (holds_object(node) ? kPartial : 0U);
      if (role != Role::kMessage) return push(copy, Head(role, flags), intern(format), arguments);
      copy = StatusAccess::adopt(
          new_root(role, flags | kCopy, node.head.code(), intern(format), arguments, start_of(node)));
    });
  }

  void copy_named(Status& copy, const Node& node) const {
    NamedDetail detail = named_form(node);
    if (hide_ && is_request(detail.domain, detail.reason)) {
      // A peer may have added fields of its own.
      std::erase_if(detail.fields, [](const auto& field) {
        return field.first != "id" && field.first != "error_code" && field.first != "name";
      });
    } else if (hide_) {
      // The other details in Upshot's domain are dropped. They say nothing once their values are hidden, and
      // some have names that a peer chose.
      if (detail.domain == Request::spec.domain) {
        if (gives_the_type(node)) keep_type(copy, {to_argument(detail.domain), to_argument(detail.reason)});
        return;
      }
      for (auto& field : detail.fields) field.second = "<redacted>";
    }
    add_named(copy, source_of(node), {detail.domain, detail.reason, detail.fields}, is_the_error(node));
  }

  template <class CopyOf>
  Status copy_join(const Node& node, CopyOf copy_for) const {
    std::vector<Status> members;
    members.reserve(members_in(node).size());
    for (const Argument& member : members_in(node)) members.push_back(copy_for(error_in(member)));
    const std::string_view message = hide_ ? "<redacted>" : text_of(arguments_of(node)[kJoinText]);
    Status join = node.format == nullptr
                      ? new_join(node.head.code(), members, start_of(node), source_of(node))
                      : new_join(node.head.code(), members, source_of(node), message, start_of(node));
    if (const Rep root = StatusAccess::rep(join); is_node(root)) node_of(root)->head.add(kCopy);
    return join;
  }

  bool hide_;
};

// Without memory the copy is the bare code, since the original would be neither detached nor redacted.
Status copy_error(View error, bool hide) {
  return or_bare_error(error.code(), [&] { return fold(error.identity(), copy_of, Copier(hide)); });
}

}  // namespace

Status detached_copy(View error) noexcept { return copy_error(error, false); }

Status redacted_copy(View error) noexcept { return copy_error(error, true); }

}  // namespace upshot::internal::v2
