// A join refers to its members and flattens them when it is read, so adding one more failure to a join
// costs the same whatever its size.
#include <algorithm>

#include "attempt.h"
#include "chain.h"

namespace upshot::internal {
namespace {

// Joining an error with itself doubles it for the price of one node, so the count needs a limit.
constexpr std::size_t kMostJoined = std::size_t{1} << 22;

std::size_t weight_of(Rep error) {
  const Node* const node = members_node(error);
  return node != nullptr ? arguments_of(*node)[0].integer : 1;
}

// The kJoin node of an error that has nothing else but traces, or null.
const Node* plain_join(Rep error) {
  for (const Node& node : Chain(error)) {
    const Role role = node.head.role;
    if (role == Role::kJoin) return &node;
    if (role != Role::kHops && role != Role::kStack && role != Role::kPlaces) break;
  }
  return nullptr;
}

std::vector<Argument> join_arguments(std::span<const Status> members) {
  std::vector<Argument> arguments = {integer_argument(Kind::kUnsigned, 0)};
  for (const Status& member : members) {
    arguments[0].integer += weight_of(rep_of(member));
    arguments.push_back(error_argument(member));
  }
  return arguments;
}

}  // namespace

const Node* members_node(Rep error) noexcept {
  for (const Node& node : Chain(error)) {
    if (node.head.role == Role::kJoin || node.head.role == Role::kMembers) return &node;
  }
  return nullptr;
}

std::vector<Status> members_of(Rep error) {
  std::vector<Status> members;
  std::vector<Argument> pending;
  const auto open = [&](const Node& node) {
    pending.insert(pending.end(), members_in(node).rbegin(), members_in(node).rend());
  };
  if (const Node* const node = members_node(error)) open(*node);
  while (!pending.empty()) {
    const Rep member = pending.back().integer;
    pending.pop_back();
    if (const Node* const inner = plain_join(member)) {
      open(*inner);
    } else {
      members.push_back(copy_of(member));
    }
  }
  return members;
}

void add_members(Status& error, std::span<const Status> members) {
  extend(error, head_of(Role::kMembers), nullptr, join_arguments(members));
}

Joiner::Joiner() noexcept = default;
Joiner::~Joiner() = default;

void Joiner::add_status(const Status& status) noexcept {
  if (status.ok()) return;
  code_ = code_ == Code::Ok || code_ == status.code() ? status.code() : Code::Unknown;
  const std::size_t weight = weight_of(rep_of(status));
  const bool fits = failures_.empty() || weight_ + weight <= kMostJoined;
  if (fits && attempt([&] { failures_.push_back(status); })) {
    weight_ += weight;
  } else {
    left_out_ += weight;
  }
}

Status Joiner::finish() noexcept {
  if (left_out_ == 0 && failures_.size() <= 1) return failures_.empty() ? Status() : failures_[0];
  Rep joined = static_cast<Rep>(code_);
  attempt([&] {
    if (left_out_ != 0) failures_.push_back(Status(code_, "[%d more errors were left out]", safe(left_out_)));
    joined = new_node(0, head_of(Role::kJoin, code_), nullptr, join_arguments(failures_));
  });
  return StatusAccess::adopt(joined);
}

}  // namespace upshot::internal
