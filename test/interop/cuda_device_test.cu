// Closed Results in device code. This program runs the kernels on a GPU. cuda_ptx_test.py needs none: it
// reads what the compiler made of them, and finds each by its name.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "upshot/interop/cuda.h"
#include "upshot/upshot.h"

// The example in docs/boundaries.md begins here.
struct Negative {
  int value;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::OutOfRange, .format = "%d is negative"};
};

__device__ upshot::Result<int, Negative> twice(int x) {
  UPSHOT_ENSURE_GE(x, 0, Negative{x});
  return 2 * x;
}

__global__ void twice_each(const int* in, upshot::Result<int, Negative>* out) {
  out[threadIdx.x] = twice(in[threadIdx.x]);
}
// It ends here.

namespace {

using upshot::Code;
using upshot::Result;

struct TooLarge {
  int value;
  int limit;
  static constexpr upshot::ErrorSpec spec{.code = Code::InvalidArgument, .format = "%d is over %d"};
};

struct Origin {
  static constexpr upshot::ErrorSpec spec{.code = Code::NotFound, .format = "at the origin"};
};

struct Point {
  int x;
  int y;
  bool operator==(const Point&) const = default;
};

using Bad = upshot::OneOf<Negative, TooLarge>;

__device__ Result<void, TooLarge> small(int x) {
  UPSHOT_ENSURE(x <= 100, TooLarge{x, 100});
  return upshot::Ok();
}

__device__ Result<int, Bad> small_twice(int x) {
  UPSHOT_RETURN_IF_ERROR(small(x));
  return UPSHOT_TRY(twice(x));
}

// Host code, which the device compiler must get through.
[[maybe_unused]] Result<std::size_t> size_of(Result<std::string> name) {
  const std::string text = UPSHOT_TRY(std::move(name));
  return text.size();
}

__device__ Result<Point, upshot::OneOf<Origin, Bad>> locate(int x) {
  UPSHOT_ASSIGN_OR_RETURN(const int y, small_twice(x));
  const Point point{x, y};
  UPSHOT_ENSURE_NE(point, Point{}, Origin{});
  return point;
}

__device__ Result<int&, Origin> target_of(int* pointer) {
  UPSHOT_ENSURE_NOT_NULL(pointer, Origin{});
  return *pointer;
}

__device__ int matched(int x) {
  return upshot::match(
      locate(x), [](Point point) { return point.y; }, [](const TooLarge& e) { return e.limit; },
      upshot::on<Code::NotFound>([] { return 7; }), [](const Negative& e) { return e.value; });
}

constexpr int kAllHeld = -1;

#define EXPECT(...) \
  if (!(__VA_ARGS__)) return __LINE__

// Returns the line of the first expectation that fails. `one` is 1.
__device__ __forceinline__ int first_failure(int one) {
  const int negative = -3 * one;
  const int large = 101 * one;
  EXPECT(twice(one).ok() && twice(one).has_value() && !twice(negative));
  EXPECT(*twice(one) == 2 && twice(one).value() == 2 && locate(one)->y == 2);
  EXPECT(twice(one).value_or(9) == 2 && twice(negative).value_or(9) == 9);
  EXPECT(twice(negative).error().value == -3 && small(large).error().limit == 100 && small(one).ok());
  EXPECT(twice(one).code() == Code::Ok && twice(negative).code() == Code::OutOfRange);
  EXPECT(locate(large).code() == Code::InvalidArgument && locate(one - 1).code() == Code::NotFound);
  EXPECT(locate(negative).error().is<Negative>() && !locate(negative).error().as<TooLarge>());
  EXPECT(locate(large).error().as<TooLarge>()->value == 101);
  EXPECT(locate(one) == Point{1, 2} && locate(large) == TooLarge{101, 100} && small(one) == upshot::Ok());
  EXPECT(small_twice(negative) == twice(negative) && small_twice(negative) != twice(-one));

  EXPECT(matched(one) == 2 && matched(large) == 100 && matched(one - 1) == 7 && matched(negative) == -3);
  EXPECT(upshot::match(Bad(Negative{negative}), [](const auto& e) { return e.value; }) == -3);
  const auto to_limit = [](const TooLarge& e) { return e.limit; };
  EXPECT(upshot::recover(small_twice(large), to_limit) == 100);
  EXPECT(upshot::recover(small_twice(negative), to_limit) == Negative{-3});

  EXPECT(twice(large).and_then([](int x) { return small(x); }) == TooLarge{202, 100});
  EXPECT(twice(one).transform([](int x) { return x + 1; }) == 3);
  EXPECT(twice(negative).or_else([](Negative e) { return twice(-e.value); }) == 6);
  EXPECT(twice(negative).transform_error([](Negative) { return Origin{}; }) == Origin{});

  Result<int, Bad> assigned = twice(one);
  assigned = TooLarge{large, 5};
  EXPECT(assigned == TooLarge{101, 5});
  Result<int, Bad> other = twice(one);
  swap(assigned, other);
  EXPECT(assigned == 2 && other == TooLarge{101, 5} && other.emplace(one) == 1 && other == 1);
  int target = 0;
  *target_of(&target) = one;
  EXPECT(target == 1 && !target_of(nullptr).ok());
  return kAllHeld;
}

template <class T>
__device__ T& lvalue(T&& temporary) {
  return temporary;
}

}  // namespace

// With a constant argument, the compiler works out the outcome of a kernel, and the PTX shows it.
extern "C" __global__ void expectations(int one, int* out) { *out = first_failure(one); }
extern "C" __global__ void expectations_folded(int* out) { *out = first_failure(1); }

// Each access gives 42 for the first x, and is wrong for the second.
#define ACCESSES(X)                                                            \
  X(star, 21, -1, *twice(x))                                                   \
  X(star_of_lvalue, 21, -1, *lvalue(twice(x)))                                 \
  X(star_of_const, 21, -1, *std::as_const(lvalue(twice(x))))                   \
  X(star_of_const_rvalue, 21, -1, *std::move(std::as_const(lvalue(twice(x))))) \
  X(arrow, 21, 0, locate(x)->y)                                                \
  X(arrow_of_const, 21, 101, std::as_const(lvalue(locate(x)))->y)              \
  X(value, 21, 101, small_twice(x).value())                                    \
  X(value_of_lvalue, 21, -1, lvalue(small_twice(x)).value())                   \
  X(value_of_void, 42, 101, (small(x).value(), x))                             \
  X(value_of_reference, 42, 0, target_of(x == 0 ? nullptr : &x).value())       \
  X(error, -42, 1, -twice(x).error().value)                                    \
  X(error_of_lvalue, -42, 1, -lvalue(twice(x)).error().value)                  \
  X(error_of_void, 142, 1, small(x).error().value - 100)                       \
  X(error_of_set, -1, 1, small_twice(x).error().is<Negative>() ? 42 : 0)

#define KERNELS(name, right, wrong, ...)                                               \
  __device__ int read_##name(int x) { return __VA_ARGS__; }                            \
  extern "C" __global__ void access_##name(int x, int* out) { *out = read_##name(x); } \
  extern "C" __global__ void right_##name(int* out) { *out = read_##name(right); }     \
  extern "C" __global__ void wrong_##name(int* out) { *out = read_##name(wrong); }
ACCESSES(KERNELS)

namespace {

using upshot::Status;
using Kernel = void (*)(int, int*);

constexpr int kSkipped = 77;

Result<int> run(Kernel kernel, int x) {
  int* out = nullptr;
  UPSHOT_RETURN_IF_ERROR(cudaMalloc(&out, sizeof(int)));
  UPSHOT_RETURN_IF_ERROR(cudaMemset(out, 0, sizeof(int)));
  kernel<<<1, 1>>>(x, out);
  UPSHOT_RETURN_IF_ERROR(cudaGetLastError());
  int value = 0;
  UPSHOT_RETURN_IF_ERROR(cudaMemcpy(&value, out, sizeof(int), cudaMemcpyDeviceToHost));
  return value;
}

Status results_work_and_reach_the_host() {
  UPSHOT_ENSURE_EQ(run(expectations, 1), kAllHeld);

  const int numbers[] = {21, -3};
  Result<int, Negative> results[] = {0, 0};
  int* in = nullptr;
  Result<int, Negative>* out = nullptr;
  UPSHOT_RETURN_IF_ERROR(cudaMalloc(&in, sizeof numbers));
  UPSHOT_RETURN_IF_ERROR(cudaMalloc(&out, sizeof results));
  UPSHOT_RETURN_IF_ERROR(cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice));
  twice_each<<<1, 2>>>(in, out);
  UPSHOT_RETURN_IF_ERROR(cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost));
  UPSHOT_ENSURE_EQ(results[0], 42);
  UPSHOT_ENSURE_EQ(results[1].status().message(), "-3 is negative");
  return upshot::Ok();
}

Status only_a_wrong_access_traps(const char* name, Kernel kernel, int right, int wrong) {
  UPSHOT_ENSURE_EQ(run(kernel, right), 42) << name;
  const Result<int> trapped = run(kernel, wrong);
  UPSHOT_ENSURE_EQ(trapped.code(), Code::Fatal) << name << " gave " << trapped;
  return upshot::Ok();
}

// After a trap a process cannot use the GPU again, so each test has its own. This one ends unless it passes.
template <class Test>
void in_a_child(Test test) {
  const pid_t child = fork();
  if (child == 0) {
    if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
      std::puts("skipped: there is no GPU");
      std::exit(kSkipped);
    }
    UPSHOT_CHECK_OK(test());
    std::exit(0);
  }
  int how = 0;
  if (child < 0 || waitpid(child, &how, 0) != child || !WIFEXITED(how)) std::exit(1);
  if (WEXITSTATUS(how) != 0) std::exit(WEXITSTATUS(how));
}

}  // namespace

int main() {
  in_a_child(results_work_and_reach_the_host);
#define RUN(name, right, wrong, ...) \
  in_a_child([] { return only_a_wrong_access_traps(#name, access_##name, right, wrong); });
  ACCESSES(RUN)
}
