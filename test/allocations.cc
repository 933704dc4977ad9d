#include "allocations.h"

#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<long> live = 0;
thread_local Allocated total;
thread_local long successes_left = 0;
thread_local long failures_left = 0;
thread_local bool has_failed = false;

}  // namespace

long live_allocations() { return live; }

Allocated allocated() { return total; }

void fail_allocations(long successes, long failures) {
  successes_left = successes;
  failures_left = failures;
  has_failed = false;
}

bool stop_failing_allocations() {
  failures_left = 0;
  return has_failed;
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  if (failures_left > 0 && successes_left-- <= 0) {
    --failures_left;
    has_failed = true;
    return nullptr;
  }
  ++live;
  total = {total.count + 1, total.bytes + size};
  return std::malloc(size != 0 ? size : 1);
}

void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) --live;
  std::free(memory);
}
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, const std::nothrow_t&) noexcept { operator delete(memory); }
