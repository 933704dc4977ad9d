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

inline bool is_the_error(const Node& node) noexcept {
  return node.head.role() == Role::kTyped || node.head.has(kIsError);
}

// A peer may claim that a join is a typed error too, but its fingerprint comes from its members.
inline bool gives_the_type(const Node& node) noexcept {
  return is_the_error(node) && !has_role(root_of(rep_of(node)), Role::kJoin);
}

// These take nodes that are details.

inline bool is_named(const Node& node) noexcept {
  return !holds_object(node) || type_of(node).spec.reason != nullptr;
}

NamedDetail named_form(const Node& node);

// Named details compare by their fields' names, in any order, whether they are objects or text.
bool equal_detail(const Node& a, const Node& b);
std::uint64_t hash_detail(const Node& node);

bool is_request(const Node& node) noexcept;
bool is_request(std::string_view domain, std::string_view reason) noexcept;

// Tells which details of an error count, when it is shown each node of the chain, newest first. A Request
// that another has replaced does not.
class DetailFilter {
 public:
  bool takes(const Node& node) noexcept {
    hides_requests_ |= node.head.role() == Role::kNoRequest;
    return is_detail(node) && !(hides_requests_ && is_request(node));
  }

 private:
  bool hides_requests_ = false;
};

// Whether an object that one describes may be read as the type that the other does.
bool same_type(const DetailType& a, const DetailType& b) noexcept;

}  // namespace upshot::internal::v2
