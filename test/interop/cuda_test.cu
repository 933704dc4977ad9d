// With the argument "gpu" it provokes real errors on a device. Without, it needs none.
#include "upshot/interop/cuda.h"

#include <cstdio>
#include <set>
#include <string>

#include "upshot/upshot.h"

#define EXPECT(...) \
  UPSHOT_ENSURE((__VA_ARGS__), upshot::Internal("the error was %s", upshot::safe(status.report())))

namespace {

using upshot::Code;
using upshot::Status;

__global__ void store(int* address) { *address = 1; }

upshot::Result<void*> allocate(std::size_t size) {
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
    return 0;
  }
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  UPSHOT_CHECK_OK(an_illegal_address_is_fatal());
}
