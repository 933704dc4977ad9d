#include "upshot/status.h"

#include <ostream>

#include "attempt.h"
#include "chain.h"
#include "upshot/internal/check.h"
#include "upshot/request.h"

namespace upshot {

using namespace internal;

namespace {

Location location_of(std::source_location where) {
  return {where.file_name(), static_cast<int>(where.line()), where.function_name()};
}

// The place that starts at `index` among the arguments of a kPlaces node.
Location place_at(const Node& node, std::size_t index) {
  const std::span<const Argument> place = arguments_of(node).subspan(index, 3);
  return {static_cast<const char*>(place[0].pointer), static_cast<int>(place[2].integer),
          static_cast<const char*>(place[1].pointer)};
}

}  // namespace

std::string Status::message() const noexcept { return message_of(rep_, {}); }

std::string Status::to_string() const noexcept {
  std::string text;
  attempt([&] {
    text = error_name(code());
    for (Status error = *this; !error.ok();) {
      text.append(": ").append(error.message());
      error = error.cause();
      if (!error.ok()) text.append("; caused by ").append(error_name(error.code()));
    }
  });
  return text;
}

std::ostream& Status::stream(std::ostream& out) const { return out << to_string(); }

Location Status::origin() const noexcept {
  for (const Node& node : Chain(rep_)) {
    if (node.head.role == Role::kPlaces) return place_at(node, 0);
    if (node.inner == 0) return location_of(node.origin);
  }
  return {};
}

std::vector<Location> Status::return_trace() const {
  std::vector<Location> trace;
  for (const Node* node : oldest_first(rep_)) {
    if (node->head.role == Role::kPlaces) {
      for (std::size_t i = 3; i < node->count; i += 3) trace.push_back(place_at(*node, i));
    }
    for (const std::source_location& hop : hops_of(*node)) trace.push_back(location_of(hop));
  }
  return trace;
}

Status Status::cause() const noexcept {
  const Node* const node = find_node(rep_, Role::kCause);
  return node != nullptr ? copy_of(arguments_of(*node)[0].integer) : Status();
}

Status Status::root_cause() const noexcept {
  Status root = *this;
  for (Status next = cause(); !next.ok(); next = next.cause()) root = next;
  return root;
}

std::vector<Status> Status::errors() const {
  std::vector<Status> errors = members_of(rep_);
  if (errors.empty() && !ok()) errors.push_back(*this);
  return errors;
}

Status Status::caused_by(const Status& cause) const noexcept {
  Status error = *this;
  if (ok() || cause.ok()) return error;
  if (!has_flag(rep_, kHasRequest)) {
    attempt([&] {
      if (std::optional<Request> request = cause.as<Request>()) error = error.attach(std::move(*request));
    });
  }
  const Status earlier = this->cause();
  extend(error, head_of(Role::kCause), nullptr,
         {error_argument(earlier.ok() ? cause : join(earlier, cause))});
  return error;
}

namespace internal {

UPSHOT_INTERNAL_NOINLINE Rep ok_is_no_error(std::source_location origin) noexcept {
  return new_message(head_of(Role::kMessage, Code::Internal),
                     "an OK Status was given where an error was needed", origin, {}, UPSHOT_INTERNAL_CALLER);
}

void copy_hint(const Status& hinted, Status& error) noexcept {
  if (const Node* const hint = find_node(rep_of(hinted), Role::kHint)) {
    extend(error, head_of(Role::kHint), hint->format, arguments_of(*hint));
  }
}

}  // namespace internal
}  // namespace upshot
