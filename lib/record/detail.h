// The details of an error: its typed error and what was attached, as objects or as text.
#pragma once

#include <cstdint>
#include <string_view>

#include "record/node.h"
#include "record/view.h"

namespace upshot::internal::v2 {

inline bool is_detail(const Node& node) noexcept {
  const Role role = node.head.role();
  return role == Role::kTyped || role == Role::kDetail || role == Role::kNamed;
}

// Whether the node is the typed error itself, and not a detail that was attached to the error.
inline bool is_the_error(const Node& node) noexcept {
  return node.head.role() == Role::kTyped || node.head.has(kIsError);
}

// Whether the fingerprint takes the error's type from this node. A peer may claim that a join is also a typed
// error, but a join's fingerprint comes from its members.
inline bool gives_the_type(const Node& node) noexcept {
  return is_the_error(node) && !has_role(root_of(rep_of(node)), Role::kJoin);
}

// Each node given to the functions from here to is_request() must be a detail.

inline bool is_named(const Node& node) noexcept {
  return !holds_object(node) || type_of(node).spec.reason != nullptr;
}

NamedDetail named_form(const Node& node);

// Two named details are compared field by field, by name and in any order, whether they are objects or text.
bool equal_detail(const Node& a, const Node& b);
std::uint64_t hash_detail(const Node& node);

bool is_request(const Node& node) noexcept;
bool is_request(std::string_view domain, std::string_view reason) noexcept;

// Picks out the details of an error, leaving out any Request that a kNoRequest layer hides. Call takes() on
// each node of the chain, newest first.
class DetailFilter {
 public:
  bool takes(const Node& node) noexcept {
    hides_requests_ |= node.head.role() == Role::kNoRequest;
    return is_detail(node) && !(hides_requests_ && is_request(node));
  }

 private:
  bool hides_requests_ = false;
};

// Whether an object of the type `a` may safely be read as the type `b`.
bool same_type(const DetailType& a, const DetailType& b) noexcept;

}  // namespace upshot::internal::v2
