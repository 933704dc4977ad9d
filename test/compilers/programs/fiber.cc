// A function that may move to another thread part-way, and that inlines all of Upshot that it can.
#include <upshot/upshot.h>

#include <cstdio>

struct Busy {
  static constexpr upshot::ErrorSpec spec{.format = "busy"};
};

void (*volatile yield)() = [] {};

// It reaches each thread-local variable: those for making, printing, comparing, hashing and destroying.
extern "C" [[gnu::noinline, gnu::flatten]] bool on_a_fiber(int step) {
  const upshot::Status typed = upshot::Status(Busy{}).context("step %d", step);
  yield();
  const upshot::Status other = upshot::NotFound("%d", step).caused_by(typed);
  yield();
  std::puts(typed.message().c_str());
  yield();
  return typed == other || std::hash<upshot::Status>{}(typed) == std::hash<upshot::Status>{}(other);
}

int main(int argc, char** /*argv*/) { return on_a_fiber(argc) ? 1 : 0; }
