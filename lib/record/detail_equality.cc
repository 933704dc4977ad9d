// Compares and hashes two details.
#include <algorithm>
#include <functional>

#include "record/detail.h"

namespace upshot::internal::v2 {
namespace {

NamedDetail sorted_form(const Node& node) {
  NamedDetail detail = named_form(node);
  std::ranges::sort(detail.fields);
  return detail;
}

}  // namespace

bool equal_detail(const Node& a, const Node& b) {
  if (&a == &b) return true;
  if (is_named(a) || is_named(b)) return is_named(a) && is_named(b) && sorted_form(a) == sorted_form(b);
  return same_type(type_of(a), type_of(b)) && type_of(a).equal(object_of(a), object_of(b));
}

std::uint64_t hash_detail(const Node& node) {
  if (!is_named(node)) return type_of(node).hash(object_of(node));
  const NamedDetail detail = sorted_form(node);
  std::uint64_t hash = std::hash<std::string>{}(detail.reason);
  for (const auto& field : detail.fields) hash = mix(hash, std::hash<std::string>{}(field.second));
  return hash;
}

}  // namespace upshot::internal::v2
