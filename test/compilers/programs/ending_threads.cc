// Prints how many allocations are left by threads that made and read errors, also while they were ending.
#include <pthread.h>
#include <upshot/status.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

std::atomic<long> live = 0;

void use_errors(void* /*unused*/) {
  const upshot::Status error = upshot::NotFound("no row %d", 7).context("reading").context("loading");
  if (error.message().empty()) std::abort();
}

}  // namespace

void* operator new(std::size_t size) { return ++live, std::malloc(size); }
void operator delete(void* memory) noexcept { live -= memory != nullptr ? 1 : 0, std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

int main() {
  use_errors(nullptr);  // So that the key below is the last, and its destructor runs after the others.
  pthread_key_t key;
  pthread_key_create(&key, use_errors);
  const long before = live;
  std::thread(use_errors, nullptr).join();
  std::thread([&] { pthread_setspecific(key, &key), use_errors(nullptr); }).join();
  std::printf("%ld\n", live - before);
}
