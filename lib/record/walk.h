// The one traversal of all that an error holds. Errors share their parts, so what looks like a tree may have
// far more paths than nodes. This visits each distinct node once, and needs no more stack for any depth.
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

enum class Step {
  kEnter,       // Go on to all that this node leads to.
  kEnterChain,  // Go on to the rest of its chain alone.
  kSkip,
  kStop,
};

// Calls arrive(Rep) for the error, and for what each node that it enters leads to: first the rest of its
// chain, then its cause or its members. Calls leave(const Node&) when it is done with all of those. A bare
// code is no node, so it arrives as often as it occurs. Returns false if it was stopped.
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
    const Step step = arrive(rep);
    if (step <= Step::kEnterChain && is_node(rep)) {
      open.push_back(
          {node_of(rep), 0, step == Step::kEnter && has_flag(rep, kOwns) ? node_of(rep)->count : 0});
    }
    return step != Step::kStop;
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

// Works out a value for each distinct node, inner ones first, and returns that of `error`. That of a node is
// combine(node, value_of), where value_of(Rep) gives those of the parts that it leads to. That of a bare
// code, or of the 0 after a root, is of_bare(Rep).
template <class OfBare, class Combine>
auto fold(Rep error, OfBare of_bare, Combine combine) {
  using Value = decltype(of_bare(error));
  Scratch scratch;
  std::pmr::unordered_map<Rep, Value> values(&scratch);
  const auto value_of = [&](Rep rep) { return is_node(rep) ? values.at(rep) : of_bare(rep); };
  walk(
      error, [](Rep /*rep*/) { return Step::kEnter; },
      [&](const Node& node) { values.emplace(rep_of(node), combine(node, value_of)); });
  return value_of(error);
}

}  // namespace upshot::internal::v2
