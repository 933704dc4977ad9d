// The life of a node: making, sharing and freeing it.
#include "upshot/internal/node.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <new>

#include "attempt.h"
#include "chain.h"
#include "node_cache.h"
#include "stack_access.h"
#include "upshot/internal/make.h"

namespace upshot::internal {
namespace {

// Arguments and their text end by here, or go after the node.
constexpr std::size_t kSmallEnd = kNodeSize - 8 * sizeof(std::source_location);
// One byte more than a message holds is enough for it to be cut in the right place.
constexpr std::size_t kMostKept = kMaxMessage + 1;
constexpr int kInherited = kHasStack | kHasRequest;

static_assert(sizeof(Node) % alignof(Argument) == 0 && kNodeSize < kOwner && kSmallEnd <= UINT8_MAX);

Rep rep_of(Node* node) { return reinterpret_cast<Rep>(node); }

// `end` is where the arguments and text within the first 256 bytes end.
void start(Node* node, Rep inner, Head head, const char* format, std::size_t count, std::size_t end) {
  const std::size_t first_hop = (end + 7) & ~std::size_t{7};
  node->state = first_hop;
  std::memcpy(&node->head, &head, sizeof head);  // As one word: an assignment is taken apart into bytes.
  node->head.first_hop = static_cast<std::uint8_t>(first_hop);
  node->count = static_cast<std::uint32_t>(count);
  node->format = format;
  node->origin = {};
  node->inner = inner;
}

// A layer has the code of its error, and knows what the chain under it holds.
Head layer_head(Head head, Rep inner) {
  head.code = static_cast<std::uint8_t>(code_of(inner));
  if (is_node(inner))
    head.flags = static_cast<std::uint8_t>(head.flags | (node_of(inner)->head.flags & kInherited));
  return head;
}

// A node whose `count` arguments, and the `bytes` after them, are still to be written. Or null.
Node* allocate(Rep inner, Head head, const char* format, std::size_t count, std::size_t bytes) {
  const std::size_t payload = count * sizeof(Argument) + bytes;
  const bool large = sizeof(Node) + payload > kSmallEnd;
  auto* const node =
      !large && node_cache.free != nullptr
          ? pop_cached_node()
          : static_cast<Node*>(::operator new(kNodeSize + (large ? payload : 0), std::nothrow));
  if (node == nullptr) return nullptr;
  if (large) head.flags |= kLarge;
  start(node, inner, inner != 0 ? layer_head(head, inner) : head, format, count,
        sizeof(Node) + (large ? 0 : payload));
  return node;
}

Argument* arguments_to_write(Node* node) { return const_cast<Argument*>(arguments_of(*node).data()); }

void free_node(Node* node) {
  if ((node->head.flags & kLarge) == 0 && (node_cache.room != 0 || open_node_cache()))
    return cache_node(node);
  ::operator delete(node);
}

// The usual case, with no call in it. Null if there is no cached node or the arguments do not fit in one.
UPSHOT_INTERNAL_INLINE Node* reuse(Rep inner, Head head, const char* format, std::size_t count,
                                   std::size_t bytes) {
  const std::size_t end = sizeof(Node) + count * sizeof(Argument) + bytes;
  if (end > kSmallEnd || node_cache.free == nullptr) return nullptr;
  Node* const node = pop_cached_node();
  start(node, inner, head, format, count, end);
  return node;
}

UPSHOT_INTERNAL_NOINLINE Started start_layer_slowly(Rep inner, Head head, const char* format,
                                                    std::size_t count, std::size_t bytes) {
  Node* const node = allocate(inner, head, format, count, bytes);
  if (node == nullptr) return {inner != 0 ? inner : head.code, nullptr};
  return {rep_of(node), arguments_to_write(node)};
}

UPSHOT_INTERNAL_NOINLINE Started start_message_slowly(Head head, const char* format,
                                                      std::source_location origin, std::size_t count,
                                                      std::size_t bytes, const void* caller) {
  const Started started = start_layer_slowly(0, head, format, count, bytes);
  return {begin_error(started.error, origin, caller), started.arguments};
}

// Turns what cannot be kept as it is into bytes. Each is written to `out` behind its size.
void freeze(Text& out, const char* format, std::span<const Argument> arguments, std::size_t index) {
  const Argument& argument = arguments[index];
  Text bytes(kMostKept + sizeof(void*));
  if (argument.kind == Kind::kCustom) {
    write_format(bytes, "%v", &argument);
  } else {
    bytes.append({reinterpret_cast<const char*>(&argument.pointer), sizeof(void*)});
    bytes.append({static_cast<const char*>(argument.pointer), bytes_read(format, arguments.data(), index)});
  }
  const std::uint32_t size = clamp_size(bytes.view().size());
  out.append({reinterpret_cast<const char*>(&size), sizeof size});
  out.append(bytes.view());
}

// Drops one reference, and says whether it was the last.
bool drop(Rep rep) {
  if (!is_node(rep)) return false;
  const std::atomic_ref<std::uint64_t> state(node_of(rep)->state);
  return state.load(std::memory_order_acquire) < kOwner ||
         state.fetch_sub(kOwner, std::memory_order_acq_rel) < kOwner;
}

// Frees a node that has no owner left, and all that only it kept alive. The nodes that are still to be
// freed wait in a list through their own `state`, so any depth takes no stack and no memory.
UPSHOT_INTERNAL_NOINLINE void destroy(Node* node) {
  node->state = 0;
  while (node != nullptr) {
    Node* next = node_of(node->state);
    const auto let_go = [&](Rep rep) {
      if (!drop(rep)) return;
      node_of(rep)->state = rep_of(next);
      next = node_of(rep);
    };
    let_go(node->inner);
    if (holds_object(*node)) {
      type_of(*node).destroy(const_cast<void*>(object_of(*node)));
    } else if ((node->head.flags & kOwns) != 0) {
      for (const Argument& argument : arguments_of(*node)) {
        if (argument.kind == Kind::kError) let_go(argument.integer);
      }
    }
    free_node(node);
    node = next;
  }
}

}  // namespace

void retain(Rep node) noexcept {
  std::atomic_ref(node_of(node)->state).fetch_add(kOwner, std::memory_order_relaxed);
}

void release(Rep node) noexcept {
  while (drop(node)) {
    Node* const dead = node_of(node);
    if ((dead->head.flags & (kOwns | kLarge)) != 0 || node_cache.room == 0) return destroy(dead);
    node = dead->inner;
    cache_node(dead);
  }
}

UPSHOT_INTERNAL_NOINLINE Rep new_node(Rep inner, Head head, const char* format,
                                      std::span<const Argument> arguments) noexcept {
  const bool whole = head.role == Role::kNamed || (head.flags & kOwnFormat) != 0;
  const auto kept_size = [&](const Argument& argument) {
    return whole ? argument.size : std::min<std::size_t>(argument.size, kMostKept);
  };

  Text frozen(SIZE_MAX);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind >= Kind::kCString) {
      freeze(frozen, format, arguments, i);
      bytes -= sizeof(std::uint32_t);
    } else if (arguments[i].kind >= Kind::kText) {
      bytes += kept_size(arguments[i]);
    }
  }
  Node* const node =
      frozen.full() ? nullptr : allocate(inner, head, format, arguments.size(), bytes + frozen.view().size());
  if (node == nullptr) return inner != 0 ? inner : head.code;

  Argument* const kept = arguments_to_write(node);
  char* text = reinterpret_cast<char*>(std::uninitialized_copy(arguments.begin(), arguments.end(), kept));
  const char* next_frozen = frozen.view().data();
  for (Argument& argument : std::span(kept, arguments.size())) {
    if (argument.kind == Kind::kError) {
      if (is_node(argument.integer)) retain(argument.integer);
      node->head.flags |= kOwns;
    } else if (argument.kind >= Kind::kCString) {
      std::memcpy(&argument.size, next_frozen, sizeof argument.size);
      argument.pointer = next_frozen + sizeof argument.size;
      argument.kind = argument.kind == Kind::kCustom ? Kind::kText : Kind::kCopiedCString;
      next_frozen += sizeof argument.size + argument.size;
    } else if (argument.kind >= Kind::kText) {
      argument.size = clamp_size(kept_size(argument));
    }
    if (argument.kind >= Kind::kText) {
      const auto* const source = static_cast<const char*>(argument.pointer);
      argument.pointer = text;
      text = std::copy_n(source, argument.size, text);
    }
  }
  if ((head.flags & kOwnFormat) != 0)
    node->format = static_cast<const char*>(kept[arguments.size() - 1].pointer);
  return rep_of(node);
}

Rep new_object(Rep inner, Head head, const DetailType& type, const void* object, bool move) noexcept {
  head.flags |= kOwns;
  std::size_t space = type.size + (type.alignment > alignof(Argument) ? type.alignment : 0);
  if (Node* const node = allocate(inner, head, nullptr, 2, space)) {
    Argument* const kept = arguments_to_write(node);
    void* place = kept + 2;
    std::align(type.alignment, type.size, place, space);
    std::construct_at(kept, pointer_argument(Kind::kAddress, &type));
    std::construct_at(kept + 1, pointer_argument(Kind::kAddress, place));
    if (attempt([&] { type.construct(place, object, move); })) return rep_of(node);
    free_node(node);
  }
  return inner != 0 ? inner : head.code;
}

Rep begin_error(Rep root, std::source_location origin, const void* caller) noexcept {
  if (is_node(root)) node_of(root)->origin = origin;
  return may_capture_at_origin() ? capture_at_origin(root, caller) : root;
}

Started start_message(Head head, const char* format, std::source_location origin, std::size_t count,
                      std::size_t bytes, const void* caller) noexcept {
  Node* const node = may_capture_at_origin() ? nullptr : reuse(0, head, format, count, bytes);
  if (node == nullptr) [[unlikely]] {
    return start_message_slowly(head, format, origin, count, bytes, caller);
  }
  node->origin = origin;
  return {rep_of(node), reinterpret_cast<Argument*>(node + 1)};
}

Started start_layer(Rep inner, Head head, const char* format, std::size_t count, std::size_t bytes) noexcept {
  Node* const node = reuse(inner, layer_head(head, inner), format, count, bytes);
  if (node == nullptr) [[unlikely]] {
    return start_layer_slowly(inner, head, format, count, bytes);
  }
  return {rep_of(node), reinterpret_cast<Argument*>(node + 1)};
}

Rep new_message(Head head, const char* format, std::source_location origin, Arguments arguments,
                const void* caller) noexcept {
  return begin_error(new_node(0, head, format, arguments), origin, caller);
}

Rep new_layer(Rep inner, Head head, const char* format, Arguments arguments) noexcept {
  return new_node(inner, head, format, arguments);
}

Rep add_hop(Rep inner, std::source_location where) noexcept {
  if (try_hop(inner, where)) return inner;
  Node* const node = allocate(inner, head_of(Role::kHops), nullptr, 0, 0);
  return node != nullptr && try_hop(rep_of(node), where) ? rep_of(node) : inner;
}

std::vector<const Node*> oldest_first(Rep error) {
  std::vector<const Node*> nodes;
  for (const Node& node : Chain(error)) nodes.push_back(&node);
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

}  // namespace upshot::internal
