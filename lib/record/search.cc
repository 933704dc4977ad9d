// Finds a detail of a given type in an error: is(), as() and the typed arms of match().
#include <algorithm>

#include "record/detail.h"
#include "record/walk.h"

namespace upshot::internal::v2 {
namespace {

bool has_name(const Node& node, std::string_view domain, std::string_view reason) {
  return is_named(node) && Extra(node, false).name() == std::pair(domain, reason);
}

const void* parse(const NamedDetail& detail, const Sought& sought) {
  std::string_view values[kMaxFields];
  std::string_view* value = values;
  for (const char* names = sought.type->spec.fields; names != nullptr && *names != 0;) {
    const std::string_view name = next_name(names);
    const auto field =
        std::ranges::find_if(detail.fields, [&](const auto& each) { return each.first == name; });
    if (field == detail.fields.end()) return nullptr;
    *value++ = field->second;
  }
  return sought.type->parse(values, sought.optional);
}

// Reads details as objects of one of the sought types.
class Reader {
 public:
  explicit Reader(std::span<Sought> sought) : sought_(sought) {}

  // Whether the detail is of one of the types. Its own type wins over another of the same name.
  bool operator()(const Node& node) {
    for (Sought& each : holds_object(node) ? sought_ : sought_.first(0)) {
      if (same_type(type_of(node), *each.type)) return keep(node, each, object_of(node));
    }
    for (Sought& each : sought_) {
      const ErrorSpec& spec = each.type->spec;
      if (spec.reason == nullptr || !has_name(node, spec.domain, spec.reason)) continue;
      if (keep(node, each, parse(named_form(node), each))) return true;
    }
    return false;
  }

  // Sets `found` for a node that was accepted.
  void settle_on(const Node& node) {
    if (&node == last_node_ || (*this)(node)) last_type_->found = last_object_;
  }

 private:
  bool keep(const Node& node, Sought& type, const void* object) {
    if (object != nullptr) last_node_ = &node, last_type_ = &type, last_object_ = object;
    return object != nullptr;
  }

  std::span<Sought> sought_;
  // Reading may have to parse, so the last result is cached.
  const Node* last_node_ = nullptr;
  Sought* last_type_ = nullptr;
  const void* last_object_ = nullptr;
};

// Finds the first detail for which accepts(node) is true, in the order that Search describes.
template <class Accepts>
class Finder {
 public:
  explicit Finder(Accepts& accepts) : accepts_(accepts) {}

  const Node* find(Rep error, Search search) {
    const Node* found = in_chain(error, true);
    if (found == nullptr && search != Search::kItself) found = in_chain(error, false);
    if (found == nullptr && search >= Search::kAnywhere && has_role(root_of(error), Role::kJoin)) {
      found = search == Search::kAnywhere ? in_any_member(root_of(error)) : in_every_member(root_of(error));
    }
    return found;
  }

 private:
  const Node* in_chain(Rep error, bool only_the_error) {
    for (DetailFilter filter; const Node& node : Chain(error)) {
      if (only_the_error && node.head.role() == Role::kCode) break;
      if (filter.takes(node) && (!only_the_error || is_the_error(node)) && accepts_(node)) return &node;
    }
    return nullptr;
  }

  // Calls found(node) for each member that has the detail, and missed() for each that lacks it and is not a
  // join. Each returns whether to go on. Returns false if one of them stopped the search.
  template <class Found, class Missed>
  bool for_each_member(Rep join, Found found, Missed missed) {
    const auto arrive = [&](Rep rep) {
      if (is_node(rep) && is_detail(*node_of(rep)) && accepts_(*node_of(rep))) {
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

  Accepts& accepts_;
};

void find_any(Rep error, std::span<Sought> sought, Search search) noexcept {
  attempt([&] {
    Reader reader(sought);
    if (const Node* const node = Finder(reader).find(error, search)) reader.settle_on(*node);
  });
}

}  // namespace

const void* find_detail(Rep error, const DetailType& type, Search search, void* optional) noexcept {
  Sought sought{&type, optional, nullptr};
  find_any(error, {&sought, 1}, search);
  return sought.found;
}

void find_case(Rep error, Sought* cases, std::size_t count) noexcept {
  find_any(error, {cases, count}, Search::kAnywhere);
}

std::optional<Extra> View::find_named(std::string_view domain, std::string_view reason) const {
  const auto accepts = [&](const Node& node) { return has_name(node, domain, reason); };
  const Node* const node = Finder(accepts).find(rep_, Search::kAnywhere);
  return node != nullptr ? std::optional(Extra(*node, false)) : std::nullopt;
}

}  // namespace upshot::internal::v2
