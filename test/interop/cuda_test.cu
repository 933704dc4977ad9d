// Host code under nvcc. With the argument "gpu" it provokes real errors on a device. Without, it needs none.
#include "upshot/interop/cuda.h"

#include <atomic>
#include <cstdio>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "upshot/exception.h"
#include "upshot/upshot.h"

#define EXPECT(...) \
  UPSHOT_ENSURE((__VA_ARGS__), upshot::Internal("the error was %s", upshot::safe(status.report())))

namespace {

using upshot::Code;
using upshot::Result;
using upshot::Status;

__global__ void store(int* address) { *address = 1; }

Result<void*> allocate(std::size_t size) {
  void* buffer = nullptr;
  UPSHOT_RETURN_IF_ERROR(cudaMalloc(&buffer, size));
  return buffer;
}

Status store_at(int* address) {
  store<<<1, 1>>>(address);
  UPSHOT_TRY(cudaGetLastError());
  return upshot::from_cuda(cudaDeviceSynchronize());
}

// It fails everywhere: for want of a driver, of a device or of memory.
Status a_failed_call_is_propagated_with_its_name() {
  void* unused = nullptr;
  const cudaError_t error = cudaMalloc(&unused, std::size_t{1} << 60);
  const Status status = allocate(std::size_t{1} << 60).status();
  EXPECT(status.message() == std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error));
  EXPECT(status.as<upshot::CudaError>() == upshot::CudaError{error});
  EXPECT(status.origin().line() == status.return_trace().at(0).line());
  EXPECT(std::string(status.return_trace().at(0).file()).ends_with("cuda_test.cu"));
  return upshot::Ok();
}

Status each_error_has_its_code() {
  const std::set<int> fatal = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  for (int number = 0; number < 1000; ++number) {
    const Status status = upshot::from_cuda(static_cast<cudaError_t>(number));
    EXPECT(status.code() == (number == 0              ? Code::Ok
                             : number == 2            ? Code::ResourceExhausted
                             : number == 600          ? Code::Unavailable
                             : fatal.contains(number) ? Code::Fatal
                                                      : Code::External));
  }
  const Status status = upshot::from_cuda(cudaErrorMemoryAllocation);
  EXPECT(status.origin().line() == __LINE__ - 1);
  EXPECT(status.redacted().message() == "cudaErrorMemoryAllocation: out of memory");
  return upshot::Ok();
}

struct TooLong {
  int size;
  int limit;
  static constexpr upshot::ErrorSpec spec{.code = Code::OutOfRange, .format = "%d is over %d"};
};

struct NoSuchKey {
  std::string key;
  static constexpr upshot::ErrorSpec spec{.code = Code::NotFound, .format = "no key %s"};
};

using LookupError = upshot::OneOf<TooLong, NoSuchKey>;

// nvcc's own front end decides these, and with them how a kernel takes a Result.
static_assert(std::is_trivially_copyable_v<Result<int, upshot::OneOf<TooLong>>>);
static_assert(!std::is_trivially_copyable_v<Result<int, LookupError>>);

Result<std::string, LookupError> look_up(const std::string& key) {
  UPSHOT_ENSURE_LE(key.size(), 4, TooLong{static_cast<int>(key.size()), 4});
  UPSHOT_ENSURE(key == "name", NoSuchKey{key});
  return "upshot";
}

Result<std::string> greet(const std::string& first, const std::string& second) {
  UPSHOT_RETURN_IF_ERROR(look_up(first)) << "checking " << first;
  const std::string one = UPSHOT_TRY(look_up(first));
  const std::string both = one + " " + UPSHOT_TRY_WITH(look_up(second), "greeting %s", second);
  UPSHOT_ASSIGN_OR_RETURN(const std::string again, look_up(second));
  return both + " " + again;
}

Status the_macros_pass_values_and_errors() {
  UPSHOT_ENSURE_EQ(greet("name", "name"), "upshot upshot upshot");
  UPSHOT_ENSURE_EQ(greet("age", "name").status().message(), "checking age: no key age");
  UPSHOT_ENSURE_EQ(greet("name", "height").status().message(), "greeting height: 6 is over 4");
  const Result<std::atomic<int>, LookupError> immovable = look_up("age").error();
  UPSHOT_ENSURE_EQ(immovable.code(), Code::NotFound);
  return upshot::Ok();
}

Status errors_are_matched_recovered_and_collected() {
  const auto size = [](const std::string& value) { return static_cast<int>(value.size()); };
  const auto limit = [](const TooLong& e) { return e.limit; };
  const auto missing = upshot::on<Code::NotFound>([] { return -1; });
  UPSHOT_ENSURE_EQ(upshot::match(look_up("name"), size, limit, missing), 6);
  UPSHOT_ENSURE_EQ(upshot::match(look_up("age"), size, limit, missing), -1);
  UPSHOT_ENSURE_EQ(upshot::match(greet("height", ""), size, limit, [](const Status&) { return 0; }), 4);
  UPSHOT_ENSURE_EQ(upshot::recover(look_up("age"), [](const NoSuchKey& e) { return e.key; }), "age");
  UPSHOT_ENSURE_EQ(upshot::collect(std::vector{look_up("name"), look_up("age")}), NoSuchKey{"age"});
  return upshot::Ok();
}

struct Shape {
  int rank;
  friend std::ostream& operator<<(std::ostream& out, Shape shape) { return out << "rank " << shape.rank; }
};

Status errors_are_printed_thrown_and_caught() {
  std::ostringstream out;
  out << look_up("name") << ", " << look_up("age").error() << ", " << upshot::Aborted("%v", Shape{2});
  UPSHOT_ENSURE_EQ(out.str(), "upshot, NotFoundError: no key age, AbortedError: rank 2");
  UPSHOT_ENSURE(upshot::catching([] { UPSHOT_ENFORCE_LT(5, 4, TooLong{5, 4}); }).is<TooLong>());
  const auto arm = [](const std::range_error& e) { return NoSuchKey{e.what()}; };
  UPSHOT_ENSURE_EQ(upshot::catching([] { throw std::range_error("x"); }, arm), NoSuchKey{"x"});
  return upshot::Ok();
}

Status an_illegal_address_is_fatal() {
  void* const buffer = UPSHOT_TRY(allocate(sizeof(int)));
  UPSHOT_RETURN_IF_ERROR(store_at(static_cast<int*>(buffer)));
  const Status status = store_at(reinterpret_cast<int*>(16));
  EXPECT(status.code() == Code::Fatal);
  EXPECT(status.message().starts_with("cudaErrorIllegalAddress: "));
  return upshot::Ok();
}

}  // namespace

int main(int argc, char**) {
  if (argc == 1) {
    UPSHOT_CHECK_OK(a_failed_call_is_propagated_with_its_name());
    UPSHOT_CHECK_OK(each_error_has_its_code());
    UPSHOT_CHECK_OK(the_macros_pass_values_and_errors());
    UPSHOT_CHECK_OK(errors_are_matched_recovered_and_collected());
    UPSHOT_CHECK_OK(errors_are_printed_thrown_and_caught());
    return 0;
  }
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  UPSHOT_CHECK_OK(an_illegal_address_is_fatal());
}
