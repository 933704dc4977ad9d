// Throwing and catching through 8 frames. Upshot's exception also captures the stack.
#include <benchmark/benchmark.h>
#include <upshot/exception.h>

#include <thread>

#include "opaque.h"

namespace {

template <bool Upshot, int Depth>
OPAQUE int descend(int length) {
  if constexpr (Depth > 1) {
    return descend<Upshot, Depth - 1>(length) + 1;
  } else if (length <= 2048) {
    return length;
  } else if constexpr (Upshot) {
    upshot::throw_error(upshot::OutOfRange("the prompt is too long for this model"));
  } else {
    throw std::runtime_error("the prompt is too long for this model");
  }
}

template <bool Upshot>
void row(benchmark::State& state) {
  int length = 5000;
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(length);
    try {
      length = descend<Upshot, 8>(length);
    } catch (const std::runtime_error& e) {
      const char* what = e.what();
      benchmark::DoNotOptimize(what);
    }
  }
}

// A trace covers the whole stack, and not just the frames up to the handler. On a thread of its own there is
// little else; under the benchmark's main there are some eight frames more.
template <bool Upshot>
void row_on_a_thread(benchmark::State& state) {
  std::thread(row<Upshot>, std::ref(state)).join();
}

BENCHMARK(row_on_a_thread<true>)->Name("throw and catch/Upshot");
BENCHMARK(row_on_a_thread<false>)->Name("throw and catch/by hand");
BENCHMARK(row<true>)->Name("throw and catch, on a deeper stack/Upshot");
BENCHMARK(row<false>)->Name("throw and catch, on a deeper stack/by hand");

}  // namespace

BENCHMARK_MAIN();
