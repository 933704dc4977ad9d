#include "record/view.h"

#include <algorithm>

#include "port/library_headers.h"
#include "record/detail.h"
#include "record/node.h"
#include "record/stack.h"

namespace upshot::internal::v2 {

bool Extra::is_note() const noexcept { return node_->head.role() == Role::kNote; }
bool Extra::is_outside() const noexcept { return node_->head.has(kOutsideText); }
bool Extra::is_named() const noexcept { return !is_note() && internal::is_named(*node_); }
bool Extra::is_object() const noexcept { return holds_object(*node_); }
std::string Extra::text() const { return text_of(*node_); }
std::string_view Extra::type_name() const noexcept { return name_of(type_of(*node_)); }
NamedDetail Extra::named() const { return named_form(*node_); }

std::pair<std::string_view, std::string_view> Extra::name() const noexcept {
  if (is_object()) return {type_of(*node_).spec.domain, type_of(*node_).spec.reason};
  return {text_of(arguments_of(*node_)[0]), text_of(arguments_of(*node_)[1])};
}

std::optional<std::string> Extra::help() const {
  if (is_the_error_ || !is_named() || !is_help(name().first, name().second)) return std::nullopt;
  NamedDetail detail = named();
  for (auto& [field, value] : detail.fields) {
    if (field == "text") return std::move(value);
  }
  return std::nullopt;
}

Status View::status() const noexcept { return copy_of(rep_); }

bool View::is_private() const noexcept { return is_servers_fault() || has_flag(root_of(rep_), kOutsideText); }

bool View::is_only_text() const noexcept {
  for (const Node& node : Chain(rep_)) {
    const Role role = node.head.role();
    if (role != Role::kMessage && role != Role::kContext && !is_trace(role)) return false;
  }
  return true;
}

Location View::origin() const noexcept {
  const Rep start = has_flag(rep_, kHasOrigin) ? rep_of(*find_node(rep_, Role::kOrigin)) : root_of(rep_);
  const Location origin = is_node(start) ? place_of(*node_of(start)) : Location();
  return is_library_header(origin.file()) ? Location() : origin;
}

std::vector<Location> View::return_trace() const {
  std::vector<Location> trace;
  // The nodes come newest first, but the hops within each come oldest first.
  for (const Node& node : Chain(rep_)) {
    const std::ptrdiff_t before = std::ssize(trace);
    for_each_hop(node, [&](Location hop) { trace.push_back(hop); });
    std::reverse(trace.begin() + before, trace.end());
  }
  std::ranges::reverse(trace);
  return trace;
}

bool View::has_stack() const noexcept { return has_flag(rep_, kHasStack); }

StackTrace View::stack_trace() const noexcept {
  return has_stack() ? StackAccess::load(*find_node(rep_, Role::kStack)) : StackTrace();
}

View View::cause() const noexcept {
  return has_flag(rep_, kHasCause) ? View(error_in(arguments_of(*find_node(rep_, Role::kCause))[0])) : View();
}

bool View::has_own_request() const noexcept { return has_flag(rep_, kHasRequest); }

std::vector<Extra> View::extras() const {
  std::vector<Extra> extras;
  bool recoded = false;
  DetailFilter filter;
  for (Rep rep = rep_; is_node(rep); rep = past_hops(node_of(rep)->inner)) {
    const Node& node = *node_of(rep);
    recoded |= node.head.role() == Role::kCode;
    if (filter.takes(node) || node.head.role() == Role::kNote)
      extras.emplace_back(node, is_the_error(node) && !recoded);
  }
  std::ranges::reverse(extras);
  return extras;
}

const void* View::foreign(const ObjectType& type) const noexcept {
  for (const Node& node : Chain(rep_)) {
    if (node.head.role() == Role::kForeign && &object_type_of(node) == &type) return object_of(node);
  }
  return nullptr;
}

View View::join() const noexcept {
  return has_role(root_of(rep_), Role::kJoin) ? View(root_of(rep_)) : View();
}

bool View::is_plain_join() const noexcept { return !join().ok() && !has_flag(rep_, kExtended); }

std::uint64_t View::member_count() const noexcept {
  return join().ok() ? 0 : arguments_of(*node_of(join().rep_))[kJoinCount].integer;
}

std::uint64_t View::count_as_member() const noexcept { return is_plain_join() ? member_count() : 1; }

std::uint64_t View::weight() const noexcept {
  return join().ok() ? 1 : arguments_of(*node_of(join().rep_))[kJoinWeight].integer;
}

View Members::front() const noexcept { return View(error_in(next_.front())); }

View Members::take() noexcept {
  const View member = front();
  next_ = next_.subspan(1);
  if (next_.empty() && !later_.empty()) {
    next_ = later_.back();
    later_.pop_back();
  }
  return member;
}

void Members::push(View error) {
  const View join = error.join();
  if (join.ok()) return;
  if (!next_.empty()) later_.push_back(next_);
  next_ = members_in(*node_of(join.rep_));
}

}  // namespace upshot::internal::v2
