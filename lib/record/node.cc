// The life of a node: starting, sharing and freeing it.
#include "record/node.h"

#include <atomic>
#include <new>

#include "record/node_cache.h"
#include "record/stack.h"

namespace upshot::internal::v2 {
namespace {

// The arguments and their bytes go inside the node if they end by this offset, which leaves room for 8 hops.
// Otherwise they go after the node.
constexpr std::size_t kSmallEnd = kNodeSize - 8 * sizeof(std::source_location);
constexpr unsigned kInherited = kHasStack | kHasRequest | kHasCause | kExtended | kHasOrigin | kHasAlso;

static_assert(sizeof(Node) % alignof(Argument) == 0 && kNodeSize < kOwner);

UPSHOT_INTERNAL_INLINE bool can_reuse(Extent extent) {
  return extent.size <= kSmallEnd && node_cache->free != nullptr;
}

UPSHOT_INTERNAL_INLINE Started set_up(Node* node, Head head, const char* format, Extent extent, bool large) {
  const std::uint32_t first_hop = large ? sizeof(Node) : extent.size;
  if (large) head.add(kLarge);
  node->state = first_hop;
  node->head = head;
  node->format = format;
  node->count = extent.count;
  node->first_hop = static_cast<std::uint16_t>(first_hop);
  node->marks = 0;
  node->messages = nullptr;
  char* const arguments = reinterpret_cast<char*>(node) + (large ? kNodeSize : sizeof(Node));
  return {rep_of(*node), reinterpret_cast<Argument*>(arguments)};
}

UPSHOT_INTERNAL_INLINE void link_root(Node* node, const char* file, const char* function) {
  node->file = file;
  node->function = function;
  node->inner = 0;
}

// Puts a layer over `inner`, and returns its head. The layer inherits the flags that describe the whole
// chain, and also the code, unless it is a kCode layer.
UPSHOT_INTERNAL_INLINE Head link_layer(Node* node, Head head, Rep inner, const char* file,
                                       const char* function) {
  node->file = file;
  node->function = function;
  node->inner = inner;
  node->root = root_of(inner);
  head.add((is_node(inner) ? node_of(inner)->head.flags() & kInherited : 0) |
               (is_trace(head.role()) ? 0U : kExtended),
           head.role() == Role::kCode ? Code::Ok : code_of(inner));
  return head;
}

// A layer of hops or a detail has no format. In its place goes the Rep that past_hops() and
// past_hops_and_details() skip to.
UPSHOT_INTERNAL_INLINE const char* shortcut_for(Role role, Rep inner) {
  if (role == Role::kHops) return reinterpret_cast<const char*>(past_hops(inner));
  if (role != Role::kDetail && role != Role::kNamed) return nullptr;
  return reinterpret_cast<const char*>(past_hops_and_details(inner));
}

UPSHOT_INTERNAL_NOINLINE Node* allocate(Extent extent) {
  if (can_reuse(extent)) return pop_cached_node();
  const std::size_t after = extent.size > kSmallEnd ? extent.size - sizeof(Node) : 0;
  return static_cast<Node*>(::operator new(kNodeSize + after, std::nothrow));
}

UPSHOT_INTERNAL_NOINLINE Started start_error_slowly(Head head, const char* format, const char* file,
                                                    const char* function, Extent extent, const void* caller) {
  Started started = {bare_error(head.code()), nullptr};
  if (Node* const node = allocate(extent)) {
    link_root(node, file, function);
    started = set_up(node, head, format, extent, extent.size > kSmallEnd);
  }
  if (caller != nullptr && captures_at_origin()) started.error = with_stack(started.error, caller);
  return started;
}

UPSHOT_INTERNAL_NOINLINE Started start_layer_slowly(Rep inner, Head head, const char* format,
                                                    const char* file, const char* function, Extent extent) {
  Node* const node = allocate(extent);
  if (node == nullptr) return {inner, nullptr};
  return set_up(node, link_layer(node, head, inner, file, function), format, extent, extent.size > kSmallEnd);
}

// Drops one reference, and says whether it was the last.
bool drop(Rep rep) {
  if (!is_node(rep)) return false;
  const std::atomic_ref<std::uint64_t> state(node_of(rep)->state);
  return state.load(std::memory_order_acquire) < kOwner ||
         state.fetch_sub(kOwner, std::memory_order_acq_rel) < kOwner;
}

// Nodes that have no owner left. They are linked through their own `state`, so any number takes no memory.
class DeadNodes {
 public:
  void push(Node* node) {
    node->state = reinterpret_cast<Rep>(first_);
    first_ = node;
  }
  Node* pop() {
    Node* const node = first_;
    if (node != nullptr) first_ = node_of(static_cast<Rep>(node->state));
    return node;
  }

 private:
  Node* first_ = nullptr;
};

// A typed error may have a Status in a field, so destructors can nest deeply enough to overflow the stack.
// Past this depth, freeing a node is postponed until the destructor that dropped it has returned.
constexpr int kDeepestDestructor = 8;
constinit thread_local int destructor_depth = 0;
constinit thread_local DeadNodes postponed;

UPSHOT_INTERNAL_NOINLINE void destroy_object(const Node& node, DeadNodes& dead) {
  ++destructor_depth;
  object_type_of(node).destroy(const_cast<void*>(object_of(node)));
  --destructor_depth;
  while (Node* const waiting = postponed.pop()) dead.push(waiting);
}

// Frees a node that has no owner left, and every node that only this one kept alive.
UPSHOT_INTERNAL_NOINLINE void destroy(Node* first) noexcept {
  if (destructor_depth >= kDeepestDestructor) return postponed.push(first);
  DeadNodes dead;
  const auto let_go = [&](Rep rep) {
    if (drop(rep)) dead.push(node_of(rep));
  };
  for (Node* node = first; node != nullptr; node = dead.pop()) {
    let_go(node->inner);
    if (node->head.has(kOwns) && holds_object(*node)) {
      destroy_object(*node, dead);
    } else if (node->head.has(kOwns)) {
      for (const Argument& argument : arguments_of(*node)) {
        if (argument.kind == Kind::kError) let_go(error_in(argument));
      }
    }
    if (node->messages != nullptr) free_messages(node->messages);
    recycle(node);
  }
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Started start_error(Head head, const char* format, const char* file,
                                             const char* function, Extent extent,
                                             const void* caller) noexcept {
  if (may_capture_at_origin() || !can_reuse(extent)) [[unlikely]] {
    return start_error_slowly(head, format, file, function, extent, caller);
  }
  Node* const node = pop_cached_node();
  link_root(node, file, function);
  return set_up(node, head, format, extent, false);
}

UPSHOT_INTERNAL_NOINLINE Started start_layer(Rep inner, Head head, const char* format, const char* file,
                                             const char* function, Extent extent) noexcept {
  if (format == nullptr) format = shortcut_for(head.role(), inner);
  if (!can_reuse(extent)) [[unlikely]] {
    return start_layer_slowly(inner, head, format, file, function, extent);
  }
  Node* const node = pop_cached_node();
  return set_up(node, link_layer(node, head, inner, file, function), format, extent, false);
}

UPSHOT_INTERNAL_NOINLINE bool is_destroying_an_object() noexcept { return destructor_depth != 0; }

void retain(Rep node) noexcept {
  std::atomic_ref(node_of(node)->state).fetch_add(kOwner, std::memory_order_relaxed);
}

UPSHOT_INTERNAL_NOINLINE void release(Rep node) noexcept {
  while (drop(node)) {
    Node* const dead = node_of(node);
    if (dead->head.has(kOwns | kLarge) || dead->messages != nullptr || node_cache->room == 0)
      return destroy(dead);
    node = dead->inner;
    cache_node(dead);
  }
}

Rep add_hop(Rep inner, std::source_location where) noexcept {
  if (try_hop(inner, where)) return inner;
  const Started started = start_layer(inner, Head(Role::kHops), nullptr, nullptr, nullptr, extent_of(0, 0));
  if (started.arguments != nullptr) try_hop(started.error, where);
  return started.error;
}

Rep claim_origin(Rep inner, const char* file, int line, const char* function) noexcept {
  for (Rep rep = inner; is_node(rep) && line != 0; rep = node_of(rep)->inner) {
    Node& node = *node_of(rep);
    // A second owner, a hop, or a copied root with an origin shows that the Adapter only passed the error on.
    if (is_shared(rep) || !inline_hops(node).empty() ||
        ((node.inner != 0 || node.head.has(kCopy)) && node.head.line() != 0)) {
      break;
    }
    if (node.inner != 0) continue;
    node.head = Head(node.head.role(), node.head.flags(), node.head.code(), line);
    link_root(&node, file, function);
  }
  return inner;
}

}  // namespace upshot::internal::v2
