#include "record/intern.h"

#include <atomic>
#include <bit>
#include <functional>
#include <string>

#include "upshot/internal/typed/layout.h"

namespace upshot::internal::v2 {
namespace {

// The copies form a tree that branches on two bits of the hash at each level. It grows without a lock, and
// never moves an entry.
template <class Kept, class Given>
const Kept& kept_copy(const Given& value, std::uint64_t hash) {
  struct Entry {
    Kept value;
    std::uint64_t hash;
    std::atomic<Entry*> branches[4] = {};
  };
  static constinit std::atomic<Entry*> first = nullptr;
  std::atomic<Entry*>* place = &first;
  for (std::uint64_t path = hash;; path >>= 2) {
    Entry* entry = *place;
    if (entry == nullptr) {
      auto* const added = new Entry{Kept(value), hash};
      if (place->compare_exchange_strong(entry, added)) return added->value;
      delete added;
    }
    if (entry->hash == hash && entry->value == value) return entry->value;
    place = &entry->branches[path & 3];
  }
}

// What a std::source_location points to. GCC and Clang both require this layout of the standard library.
struct SourcePlace {
  const char* file;
  const char* function;
  unsigned line;
  unsigned column;

  bool operator==(const SourcePlace&) const = default;
};

}  // namespace

const char* intern(std::string_view text) {
  return kept_copy<std::string>(text, std::hash<std::string_view>{}(text)).c_str();
}

Location intern(const Location& place) {
  const auto kept = [](const char* text) { return text != nullptr && *text != 0 ? intern(text) : ""; };
  return {kept(place.file()), place.line(), kept(place.function())};
}

std::source_location interned_source_location(const Location& place) {
  const SourcePlace value{intern(place.file()), intern(place.function()), static_cast<unsigned>(place.line()),
                          0};
  const std::uint64_t hash = mix(mix(reinterpret_cast<std::uintptr_t>(value.file), value.line),
                                 reinterpret_cast<std::uintptr_t>(value.function));
  return std::bit_cast<std::source_location>(&kept_copy<SourcePlace>(value, hash));
}

}  // namespace upshot::internal::v2
