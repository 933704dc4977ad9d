// Prints how many allocations are left by threads that made and read errors, also while they were ending.
#include <pthread.h>
#include <upshot/status.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "allocations.h"

namespace {

void use_errors(void* /*unused*/) {
  const upshot::Status error = upshot::NotFound("no row %d", 7).context("reading").context("loading");
  if (error.message().empty()) std::abort();
}

}  // namespace

int main() {
  use_errors(nullptr);  // So that the key below is the last, and its destructor runs after the others.
  pthread_key_t key;
  pthread_key_create(&key, use_errors);
  const long before = live_allocations();
  std::thread(use_errors, nullptr).join();
  std::thread([&] { pthread_setspecific(key, &key), use_errors(nullptr); }).join();
  std::printf("%ld\n", live_allocations() - before);
}
