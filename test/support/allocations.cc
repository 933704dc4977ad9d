#include "allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<long> live = 0;
thread_local Allocated total;
thread_local long successes_left = 0;
thread_local long failures_left = 0;
thread_local bool has_failed = false;

#ifdef _WIN32
// The standard library's DLL frees with free(), whatever the program replaces.
void* take_memory(std::size_t size, std::size_t alignment) {
  return alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__ ? std::malloc(size) : _aligned_malloc(size, alignment);
}
void free_memory(void* memory, std::size_t alignment) {
  alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__ ? std::free(memory) : _aligned_free(memory);
}
#else
void* take_memory(std::size_t size, std::size_t alignment) {
  void* memory = nullptr;
  return posix_memalign(&memory, alignment, size) == 0 ? memory : nullptr;
}
void free_memory(void* memory, std::size_t /*alignment*/) { std::free(memory); }
#endif

void* allocate(std::size_t size, std::size_t alignment) {
  if (failures_left > 0 && successes_left-- <= 0) {
    --failures_left;
    has_failed = true;
    return nullptr;
  }
  void* const memory = take_memory(size != 0 ? size : 1, std::max(alignment, sizeof(void*)));
  if (memory == nullptr) return nullptr;
  ++live;
  total = {total.count + 1, total.bytes + size};
  return memory;
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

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
  return allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size) { return or_throw(operator new(size, std::nothrow)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_throw(operator new(size, alignment, std::nothrow));
}

void operator delete(void* memory, std::align_val_t alignment) noexcept {
  if (memory != nullptr) --live;
  free_memory(memory, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory, std::size_t, std::align_val_t alignment) noexcept {
  operator delete(memory, alignment);
}
void operator delete(void* memory, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  operator delete(memory, alignment);
}
void operator delete(void* memory) noexcept {
  operator delete(memory, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, const std::nothrow_t&) noexcept { operator delete(memory); }
