#pragma once

#include <pthread.h>

#include <functional>

#include "support.h"

// Runs f on a thread whose stack is far too small for recursion over a large error.
inline void on_a_small_stack(std::function<void()> f) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
#ifdef SANITIZED
  pthread_attr_setstacksize(&attributes, std::size_t{4} << 20);  // Its frames are several times as large.
#else
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 20);
#endif
  pthread_t thread{};
  const auto run = [](void* function) -> void* {
    return (*static_cast<std::function<void()>*>(function))(), nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, run, &f) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}
