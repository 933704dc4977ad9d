// The details of an error: its typed error and what was attached, as objects or as text.
#pragma once

#include <string_view>

#include "chain.h"
#include "upshot/interop/portable.h"

namespace upshot::internal {

inline bool is_detail(const Node& node) noexcept {
  return node.head.role == Role::kTyped || node.head.role == Role::kDetail || node.head.role == Role::kNamed;
}

// The rest take a node that is a detail.

inline bool is_the_error(const Node& node) noexcept {
  return node.head.role == Role::kTyped || (node.head.flags & kIsError) != 0;
}

inline bool is_named(const Node& node) noexcept {
  return !holds_object(node) || type_of(node).spec.reason != nullptr;
}

PortableDetail named_form(const Node& node);

// Adds a named detail as text.
void add_named(Status& error, const PortableDetail& detail, bool is_error);

bool is_request(std::string_view domain, std::string_view reason) noexcept;

// As the compiler spells it: "acme::WrongByteCount".
std::string_view type_name(const DetailType& type) noexcept;

bool same_type(const DetailType& a, const DetailType& b) noexcept;

}  // namespace upshot::internal
