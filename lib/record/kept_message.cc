#include "record/kept_message.h"

#include <new>
#include <utility>

#include "record/message.h"
#include "record/node_cache.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kLargestSpareMessage = 512;

// One list for each kind of bare code (no memory, moved from, no value), whatever the code itself is.
constinit KeptMessage* bare_messages[kMaxBare / (kBareCodeMask + 1) + 1] = {};

KeptMessage** messages_of(Rep error) {
  return is_node(error) ? &node_of(error)->messages : &bare_messages[error / (kBareCodeMask + 1)];
}

// The string is never destroyed, since messages may be read after main returns.
const std::string& empty_message() {
  alignas(std::string) static char room[sizeof(std::string)];
  static const std::string& empty = *::new (room) std::string;
  return empty;
}

// Frees the nearest messages in the chain that belong to a node whose only owner is the layer over it. No
// Status refers to such a node, so its messages are of no more use. If they stayed, an error that is read
// after each new context would keep every one of those texts.
void free_unused_messages(Rep error) {
  for (Rep rep = node_of(error)->inner; is_node(rep); rep = node_of(rep)->inner) {
    const std::atomic_ref messages(node_of(rep)->messages);
    if (!is_shared(rep) && messages.load() != nullptr) return free_messages(messages.exchange(nullptr));
  }
}

// Finds the text in the list, or adds it. Gives null without memory.
UPSHOT_INTERNAL_INLINE KeptMessage* keep(std::atomic_ref<KeptMessage*> list, std::string_view text) {
  KeptMessage* added = nullptr;
  KeptMessage* newest = list.load();
  do {
    for (KeptMessage* kept = newest; kept != nullptr; kept = kept->older) {
      if (kept->text == text) return delete added, kept;
    }
    if (added == nullptr && node_cache->spare_message != nullptr) std::swap(added, node_cache->spare_message);
    if (added == nullptr) added = new (std::nothrow) KeptMessage;
    if (added == nullptr || (added->text.empty() && !attempt([&] { added->text.append(text); }))) {
      return delete added, nullptr;
    }
    added->older = newest;
  } while (!list.compare_exchange_strong(newest, added));
  return added;
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE const std::string& kept_message(Rep error) noexcept {
  if (error == 0) return empty_message();
  // While another error is being printed, its limits on depth and work apply, so this text may differ from
  // the usual one.
  const bool is_usual = !is_printing();
  const std::atomic_ref list(*messages_of(error));
  for (const KeptMessage* kept = list.load(); kept != nullptr && is_usual; kept = kept->older) {
    if (kept->is_final) return kept->text;
  }

  const unsigned failures_before = failures_so_far;
  Text out;
  write_fitted_message(out, error, {});
  KeptMessage* const kept = keep(list, out.finish());
  if (kept == nullptr) return empty_message();
  if (is_usual && failures_so_far == failures_before) kept->is_final.store(true, std::memory_order_relaxed);
  if (is_node(error)) free_unused_messages(error);
  return kept->text;
}

UPSHOT_INTERNAL_NOINLINE void free_messages(KeptMessage* newest) noexcept {
  while (KeptMessage* const kept = newest) {
    newest = kept->older;
    if (node_cache->spare_message == nullptr && is_cache_open() &&
        kept->text.capacity() <= kLargestSpareMessage) {
      kept->text.clear();
      kept->is_final.store(false, std::memory_order_relaxed);
      node_cache->spare_message = kept;
    } else {
      delete kept;
    }
  }
}

}  // namespace upshot::internal::v2
