#include "record/marks.h"

#include "record/walk.h"

namespace upshot::internal::v2 {
namespace {

std::atomic_ref<std::uint16_t> marks_of(Rep node) { return std::atomic_ref(node_of(node)->marks); }

bool is_marked(Rep node) { return marks_of(node).load(std::memory_order_relaxed) != 0; }

}  // namespace

constinit std::atomic<bool> marks_are_kept = false;

bool start_marking() noexcept { return marks_are_kept = true; }

void mark_read(Rep node) noexcept {
  if (!is_node(node) || is_marked(node)) return;
  const auto arrive = [](Rep rep) {
    return is_node(rep) && marks_of(rep).exchange(1, std::memory_order_relaxed) == 0 ? Visit::kEnter
                                                                                     : Visit::kSkip;
  };
  attempt([&] { walk(node, arrive, [](const Node& /*node*/) {}); });
}

bool ends_unread(Rep node) noexcept {
  if (is_destroying_an_object()) mark_read(node);
  for (const Node& each : Chain(node)) {
    if (is_shared(rep_of(each))) return false;
    if (!is_trace(each.head.role())) return !is_marked(rep_of(each));
  }
  return false;
}

const void* find_foreign(const Status& error, const ObjectType& type) noexcept {
  const void* found = nullptr;
  const auto arrive = [&](Rep rep) {
    if (has_role(rep, Role::kForeign) && &object_type_of(*node_of(rep)) == &type)
      found = object_of(*node_of(rep));
    return found != nullptr ? Visit::kStop : Visit::kEnter;
  };
  attempt([&] { walk(StatusAccess::rep(error), arrive, [](const Node& /*node*/) {}); });
  return found;
}

bool holds_named(const Status& error, std::string_view domain, std::string_view reason) {
  const auto arrive = [&](Rep rep) {
    if (!has_role(rep, Role::kNamed)) return Visit::kEnter;
    const std::span<const Argument> texts = arguments_of(*node_of(rep));
    return text_of(texts[0]) == domain && text_of(texts[1]) == reason ? Visit::kStop : Visit::kEnter;
  };
  return !walk(StatusAccess::rep(error), arrive, [](const Node& /*node*/) {});
}

bool holds_outside_text(const Status& error) {
  const auto arrive = [](Rep rep) { return has_flag(rep, kOutsideText) ? Visit::kStop : Visit::kEnter; };
  return !walk(StatusAccess::rep(error), arrive, [](const Node& /*node*/) {});
}

}  // namespace upshot::internal::v2
