// == and the hash of a Status. Both walk causes and joins with a list, and never by recursion.
#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include "attempt.h"
#include "detail.h"

namespace upshot {
namespace internal {
namespace {

PortableDetail sorted_form(const Node& node) {
  PortableDetail detail = named_form(node);
  std::sort(detail.fields.begin(), detail.fields.end());
  return detail;
}

std::size_t hash_text(std::size_t seed, std::string_view text) {
  return mix_hash(seed, std::hash<std::string_view>{}(text));
}

std::size_t hash_detail(const Node& node) {
  if (!is_named(node)) return type_of(node).hash(object_of(node));
  const PortableDetail detail = sorted_form(node);
  std::size_t hash = hash_text(0, detail.reason);
  for (const auto& field : detail.fields) hash = hash_text(hash, field.second);
  return hash;
}

bool equal_detail(const Node& a, const Node& b) {
  if (&a == &b) return true;
  if (is_named(a) || is_named(b)) return is_named(a) && is_named(b) && sorted_form(a) == sorted_form(b);
  return same_type(type_of(a), type_of(b)) && type_of(a).equal(object_of(a), object_of(b));
}

// In any order.
bool equal_details(Rep a, Rep b) {
  std::unordered_multimap<std::size_t, const Node*> unmatched;
  for (const Node& node : Chain(a)) {
    if (is_detail(node)) unmatched.emplace(hash_detail(node), &node);
  }
  for (const Node& node : Chain(b)) {
    if (!is_detail(node)) continue;
    const std::size_t hash = hash_detail(node);
    auto twin = unmatched.find(hash);
    while (twin != unmatched.end() && twin->first == hash && !equal_detail(*twin->second, node)) ++twin;
    if (twin == unmatched.end() || twin->first != hash) return false;
    unmatched.erase(twin);
  }
  return unmatched.empty();
}

}  // namespace
}  // namespace internal

bool Status::equals(const Status& other) const {
  using namespace internal;
  if (code() != other.code()) return false;
  struct Pair {
    Status a;
    Status b;
    bool is_member;
  };
  for (std::vector<Pair> pending = {{*this, other, false}}; !pending.empty();) {
    const auto [a, b, is_member] = std::move(pending.back());
    pending.pop_back();
    if (a.rep_ == b.rep_) continue;
    if (a.code() != b.code()) return false;
    const std::vector<Status> left = members_of(a.rep_);
    const std::vector<Status> right = members_of(b.rep_);
    // The message of a join within a join was compared as part of the outer one.
    const bool compared = is_member && !left.empty();
    if (left.size() != right.size() || (!compared && a.message() != b.message())) return false;
    if (!equal_details(a.rep_, b.rep_)) return false;
    for (std::size_t i = 0; i < left.size(); ++i) pending.push_back({left[i], right[i], true});
    pending.push_back({a.cause(), b.cause(), false});
  }
  return true;
}

std::size_t Status::hash() const noexcept {
  using namespace internal;
  std::size_t hash = 0;
  attempt([&] {
    for (Status error = *this; !error.ok(); error = error.cause()) {
      hash = hash_text(mix_hash(hash, static_cast<std::size_t>(error.code())), error.message());
      for (const Node& node : Chain(error.rep_)) hash += is_detail(node) ? hash_detail(node) : 0;
    }
  });
  return hash;
}

}  // namespace upshot
