// Throwing and catching through 8 frames. Upshot's exception also captures the stack.
#include <benchmark/benchmark.h>
#include <upshot/exception.h>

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

BENCHMARK(row<true>)->Name("throw and catch/Upshot");
BENCHMARK(row<false>)->Name("throw and catch/runtime_error");

}  // namespace

BENCHMARK_MAIN();
