// The one traversal of everything that an error holds. Errors share nodes, so an error may have far more
// paths than nodes. The traversal visits each distinct node once, and does not recurse.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "record/node.h"

namespace upshot::internal::v2 {

// Memory that comes from the stack at first, so that working on a small error allocates nothing.
class Scratch : public std::pmr::monotonic_buffer_resource {
 public:
  Scratch() : monotonic_buffer_resource(local_, sizeof local_, std::pmr::new_delete_resource()) {}

 private:
  std::byte local_[1024];
};

enum class Visit {
  kEnter,       // Visit the rest of the chain, and the errors that this node holds.
  kEnterChain,  // Visit only the rest of the chain.
  kSkip,
  kStop,
};

// Walks an error depth first, and calls arrive(Rep), which returns a Visit, for each node. On entering a node
// it visits the rest of the chain, then the errors that the node holds, such as a cause or members, and then
// calls leave(const Node&). A bare code is not a node, so `arrive` gets it as often as it occurs. Returns
// false if `arrive` returned kStop.
template <class Arrive, class Leave>
bool walk(Rep error, Arrive arrive, Leave leave) {
  struct Open {
    const Node* node;
    std::uint32_t next;  // 0 for the rest of the chain, and from 1 the arguments.
    std::uint32_t last;
  };
  Scratch scratch;
  std::pmr::vector<Open> open(&scratch);
  std::pmr::unordered_set<Rep> seen(&scratch);
  const auto go_to = [&](Rep rep) {
    if (rep == 0 || (is_shared(rep) && !seen.insert(rep).second)) return true;
    const Visit visit = arrive(rep);
    if (visit <= Visit::kEnterChain && is_node(rep)) {
      open.push_back(
          {node_of(rep), 0, visit == Visit::kEnter && has_flag(rep, kOwns) ? node_of(rep)->count : 0});
    }
    return visit != Visit::kStop;
  };
  for (bool going = go_to(error); going;) {
    if (open.empty()) return true;
    const Node& node = *open.back().node;
    const std::uint32_t next = open.back().next++;
    if (next == 0) {
      going = go_to(node.inner);
    } else if (next <= open.back().last) {
      const Argument& argument = arguments_of(node)[next - 1];
      if (argument.kind == Kind::kError) going = go_to(error_in(argument));
    } else {
      open.pop_back();
      leave(node);
    }
  }
  return false;
}

// Computes a value for each distinct node, inner ones first, and returns the value for `error`. A node's
// value is combine(node, value_of), where value_of(Rep) gives the value for the rest of its chain or for an
// error that it holds. The value for a bare code, or for the 0 after a root, is of_bare(Rep).
template <class OfBare, class Combine>
auto fold(Rep error, OfBare of_bare, Combine combine) {
  using Value = decltype(of_bare(error));
  Scratch scratch;
  std::pmr::unordered_map<Rep, Value> values(&scratch);
  // The newest value stays out of the map. If the next node is its only owner, nothing else can ask for it,
  // so a chain that shares nothing never uses the map.
  Rep newest = 0;
  Value newest_value{};
  const auto value_of = [&](Rep rep) {
    return !is_node(rep) ? of_bare(rep) : rep == newest ? newest_value : values.at(rep);
  };
  const auto leave = [&](const Node& node) {
    Value value = combine(node, value_of);
    if (newest != 0 && (newest != node.inner || is_shared(newest)))
      values.emplace(newest, std::move(newest_value));
    newest = rep_of(node);
    newest_value = std::move(value);
  };
  walk(error, [](Rep /*rep*/) { return Visit::kEnter; }, leave);
  return value_of(error);
}

}  // namespace upshot::internal::v2
