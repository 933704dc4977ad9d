#include "record/intern.h"

#include <atomic>
#include <bit>
#include <functional>
#include <string>

namespace upshot::internal::v2 {
namespace {

template <class Kept, class Given>
const Kept& kept_copy(const Given& value, std::size_t hash) {
  struct Entry {
    Kept value;
    Entry* next;
  };
  static constinit std::atomic<Entry*> buckets[1024] = {};
  std::atomic<Entry*>& bucket = buckets[hash % std::size(buckets)];
  for (const Entry* entry = bucket; entry != nullptr; entry = entry->next) {
    if (entry->value == value) return entry->value;
  }
  auto* const entry = new Entry{Kept(value), bucket};
  while (!bucket.compare_exchange_weak(entry->next, entry)) {
  }
  return entry->value;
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
  return {intern(place.file()), place.line(), intern(place.function())};
}

std::source_location interned_source_location(const Location& place) {
  const SourcePlace value{intern(place.file()), intern(place.function()), static_cast<unsigned>(place.line()),
                          0};
  const std::size_t hash = std::hash<const char*>{}(value.file) / alignof(void*) + value.line;
  return std::bit_cast<std::source_location>(&kept_copy<SourcePlace>(value, hash));
}

}  // namespace upshot::internal::v2
