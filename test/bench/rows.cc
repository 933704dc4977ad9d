// The same work for each library: this file is compiled once for each with_*.h, which WITH names.
#include <benchmark/benchmark.h>

#include <string>
#include <vector>

#include "opaque.h"
#include WITH

// Only these rows print ranges, so the cost of including the other headers leaves this one out.
#ifdef FMT_VERSION
#include <fmt/ranges.h>
#endif

namespace {

enum class Work { kSuccess, kLiteral, kFormatted, kContexts, kShapes, kCheck, kFloats };

const std::vector<long> kGiven = {8, 512, 64};
const std::vector<long> kWanted = {8, 64, 512, 1};

template <Work W, int Depth>
OPAQUE Outcome descend(const std::string& model, int length) {
  if constexpr (Depth == 0) {
    if (length <= 2048) return length;
    if constexpr (W == Work::kLiteral) return FAIL_LITERAL();
    if constexpr (W == Work::kShapes) return FAIL_SHAPES(kGiven, kWanted);
    if constexpr (W == Work::kFloats) return FAIL_FLOATS(length / 5123.0, 0.9);
    if constexpr (W == Work::kCheck) {
      REQUIRE_SAME(length, 2048, model);
    }
    return FAIL_FORMATTED(model, length, 2048);
  } else if constexpr (W == Work::kContexts && Depth % 3 == 2) {
    TAKE_IN_STAGE(tokens, (descend<W, Depth - 1>(model, length)), Depth);
    return tokens + 1;
  } else {
    TAKE(tokens, (descend<W, Depth - 1>(model, length)));
    return tokens + 1;
  }
}

template <int Depth>
OPAQUE TypedOutcome descend_typed(int length) {
  if constexpr (Depth == 0) {
    if (length <= 2048) return length;
    return FAIL_TYPED(length, 2048);
  } else {
    TAKE(tokens, descend_typed<Depth - 1>(length));
    return tokens + 1;
  }
}

template <Work W, int Depth = 8, bool Read = false, std::size_t NameSize = 20,
          bool Fails = W != Work::kSuccess>
void open_row(benchmark::State& state) {
  const std::string model(NameSize, 'm');
  int length = Fails ? 5000 : 100;
  const auto call = [&] { return descend<W, Depth>(model, length); };
  if (code_of(call) != (Fails ? 11 : 0)) return state.SkipWithError("wrong code");
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(length);
    auto seen = Read ? message_size_of(call) : static_cast<std::size_t>(code_of(call));
    benchmark::DoNotOptimize(seen);
  }
}

void typed_row(benchmark::State& state) {
  int length = 2050;
  const auto call = [&] { return descend_typed<8>(length); };
  if (excess_of(call) != 2) return state.SkipWithError("wrong fields");
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(length);
    auto excess = excess_of(call);
    benchmark::DoNotOptimize(excess);
  }
}

BENCHMARK(open_row<Work::kSuccess>)->Name("success/" LIBRARY);
BENCHMARK(open_row<Work::kContexts, 8, false, 20, false>)->Name("success, with three contexts/" LIBRARY);
BENCHMARK(open_row<Work::kLiteral>)->Name("literal error/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted>)->Name("formatted error, dropped/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted, 8, true>)->Name("formatted error, read/" LIBRARY);
BENCHMARK(open_row<Work::kContexts>)->Name("three contexts, dropped/" LIBRARY);
BENCHMARK(open_row<Work::kContexts, 8, true>)->Name("three contexts, read/" LIBRARY);
BENCHMARK(open_row<Work::kShapes>)->Name("two shapes, dropped/" LIBRARY);
BENCHMARK(open_row<Work::kShapes, 8, true>)->Name("two shapes, read/" LIBRARY);
BENCHMARK(open_row<Work::kCheck>)->Name("failed check, dropped/" LIBRARY);
BENCHMARK(open_row<Work::kCheck, 8, true>)->Name("failed check, read/" LIBRARY);
BENCHMARK(open_row<Work::kFloats, 8, true>)->Name("two floats, read/" LIBRARY);
BENCHMARK(typed_row)->Name("typed error, matched/" LIBRARY);
BENCHMARK(open_row<Work::kLiteral, 32>)->Name("literal error, 32 calls/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted, 32>)->Name("formatted error, 32 calls/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted, 8, false, 1000>)->Name("1,000-byte argument, dropped/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted, 8, true, 1000>)->Name("1,000-byte argument, read/" LIBRARY);
BENCHMARK(open_row<Work::kFormatted>)->Name("formatted error, on two threads/" LIBRARY)->Threads(2);

}  // namespace
