// What a run costs under the audit. `./dev bench` builds this with UPSHOT_AUDIT and without, and each prints
// the nanoseconds for a success and for an error that go up through 8 calls.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "upshot/upshot.h"
#ifdef UPSHOT_AUDIT
#include "upshot/testing/audit.h"
#endif

namespace {

template <int kDepth>
[[gnu::noinline]] upshot::Result<int> call(int x) {
  if constexpr (kDepth == 0) {
    if (x < 0) return upshot::InvalidArgument("%d is negative", x);
    return x;
  } else {
    return UPSHOT_TRY(call<kDepth - 1>(x)) + 1;
  }
}

double least_nanoseconds(int input) {
  constexpr int kCalls = 10'000;
  double least = 1e9;
  for (int round = 0; round < 50; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kCalls; ++i) {
      volatile int x = input;
      x = call<8>(x).value_or(0);
    }
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    least = std::min(least, time.count() / kCalls);
  }
  return least;
}

void measure(const char* build) {
  std::printf("%-16s success %5.1f ns, error %5.1f ns\n", build, least_nanoseconds(1), least_nanoseconds(-1));
}

}  // namespace

int main() {
#ifdef UPSHOT_AUDIT
  bool is_first = true;
  const auto first_run = [&] {
    if (std::exchange(is_first, false)) measure("under the audit:");
  };
  upshot::testing::fail_each_step(first_run).clean.ignore();
#else
  measure("plain:");
#endif
}
