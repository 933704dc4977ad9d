// A program that links allocations.cc can count its allocations, and make them fail.
#pragma once

#include <cstddef>
#include <thread>

extern "C" long live_allocations();

struct Allocated {
  long count = 0;
  std::size_t bytes = 0;
};
// What this thread has asked for so far.
Allocated allocated();

// On this thread, lets `successes` allocations through and fails the next `failures`.
void fail_allocations(long successes, long failures);
// Ends that, and says whether one failed.
bool stop_failing_allocations();

// Calls f with its first allocation failing, then its second, until it gets through: once with that failure
// alone, and once with no memory from there on. After each it calls check(). Returns how many calls met a
// failure. Each has a new thread, which has no spare nodes.
template <class F, class Check>
int with_each_allocation_failing(F f, Check check) {
  int failed_calls = 0;
  for (const long failures : {1L, 1L << 30}) {
    for (long successes = 0;; ++successes) {
      bool failed = false;
      std::thread([&] {
        fail_allocations(successes, failures);
        f();
        failed = stop_failing_allocations();
      }).join();
      check();
      if (!failed) break;
      ++failed_calls;
    }
  }
  return failed_calls;
}
