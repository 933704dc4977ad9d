// Finds a detail of a given type in an error: is(), as() and the typed arms of match().
#include <algorithm>

#include "record/detail.h"
#include "record/walk.h"

namespace upshot::internal::v2 {
namespace {

bool has_name(const Node& node, const ErrorSpec& spec) {
  if (spec.reason == nullptr || !is_named(node)) return false;
  if (holds_object(node)) {
    const ErrorSpec& own = type_of(node).spec;
    return std::string_view(own.domain) == spec.domain && std::string_view(own.reason) == spec.reason;
  }
  return text_of(arguments_of(node)[0]) == spec.domain && text_of(arguments_of(node)[1]) == spec.reason;
}

class Finder {
 public:
  Finder(const DetailType& type, void* optional) : type_(type), optional_(optional) {}

  const void* find(Rep error, Search search) {
    const Node* found = in_chain(error, true);
    if (found == nullptr && search != Search::kItself) found = in_chain(error, false);
    if (found == nullptr && search >= Search::kAnywhere && has_role(root_of(error), Role::kJoin)) {
      found = search == Search::kAnywhere ? in_any_member(root_of(error)) : in_every_member(root_of(error));
    }
    if (found == nullptr) return nullptr;
    return found == last_read_ ? object_ : read(*found);
  }

 private:
  // The detail in the node as an object of the type, or null.
  const void* read(const Node& node) {
    if (!is_detail(node)) return nullptr;
    const void* object = nullptr;
    if (holds_object(node) && same_type(type_of(node), type_)) {
      object = object_of(node);
    } else if (has_name(node, type_.spec)) {
      object = parse(named_form(node));
    }
    if (object != nullptr) {
      last_read_ = &node;
      object_ = object;
    }
    return object;
  }

  const void* parse(const NamedDetail& detail) const {
    std::string_view values[kMaxFields];
    std::string_view* value = values;
    for (const char* names = type_.spec.fields; names != nullptr && *names != 0;) {
      const std::string_view name = next_name(names);
      const auto field =
          std::ranges::find_if(detail.fields, [&](const auto& each) { return each.first == name; });
      if (field == detail.fields.end()) return nullptr;
      *value++ = field->second;
    }
    return type_.parse(values, optional_);
  }

  const Node* in_chain(Rep error, bool only_the_error) {
    for (DetailFilter filter; const Node& node : Chain(error)) {
      if (only_the_error && node.head.role() == Role::kCode) break;
      if (filter.takes(node) && (!only_the_error || is_the_error(node)) && read(node) != nullptr)
        return &node;
    }
    return nullptr;
  }

  // Calls found(node) for each member that has the detail, and missed() for each that lacks it and is not a
  // join. Each returns whether to go on. Returns false if one of them stopped the search.
  template <class Found, class Missed>
  bool for_each_member(Rep join, Found found, Missed missed) {
    const auto arrive = [&](Rep rep) {
      if (is_node(rep) && read(*node_of(rep)) != nullptr) {
        const Node* const itself = in_chain(rep, true);
        return found(itself != nullptr ? *itself : *node_of(rep)) ? Visit::kSkip : Visit::kStop;
      }
      if (has_role(rep, Role::kCause) || has_role(rep, Role::kAlso)) return Visit::kEnterChain;
      if (root_of(rep) != rep || has_role(rep, Role::kJoin)) return Visit::kEnter;
      return missed() ? Visit::kSkip : Visit::kStop;
    };
    return walk(join, arrive, [](const Node& /*node*/) {});
  }

  const Node* in_any_member(Rep join) {
    const Node* first = nullptr;
    const auto found = [&](const Node& node) {
      first = &node;
      return false;
    };
    for_each_member(join, found, [] { return true; });
    return first;
  }

  const Node* in_every_member(Rep join) {
    const Node* first = nullptr;
    const auto found = [&](const Node& node) {
      if (first == nullptr) first = &node;
      return equal_detail(*first, node);
    };
    return for_each_member(join, found, [] { return false; }) ? first : nullptr;
  }

  const DetailType& type_;
  void* optional_;
  const Node* last_read_ = nullptr;  // read() may have to parse, so its last result is cached.
  const void* object_ = nullptr;
};

}  // namespace

const void* find_detail(Rep error, const DetailType& type, Search search, void* optional) noexcept {
  const void* found = nullptr;
  attempt([&] { found = Finder(type, optional).find(error, search); });
  return found;
}

}  // namespace upshot::internal::v2
