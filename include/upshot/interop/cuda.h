// The errors of the CUDA runtime, in host code. A cudaError_t is an operand of the macros:
//
//   UPSHOT_RETURN_IF_ERROR(cudaMalloc(&buffer, size));
//   // ResourceExhaustedError: cudaErrorMemoryAllocation: out of memory
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cuda_runtime_api.h>

#include <source_location>

#include "upshot/adapter.h"
#include "upshot/status.h"

namespace upshot {

// The detail that keeps the cudaError_t.
struct CudaError {
  int value = 0;

  static constexpr ErrorSpec spec{.code = Code::External,
                                  .format = "CUDA error %d",
                                  .domain = "upshot",
                                  .reason = "CUDA_ERROR",
                                  .fields = "value"};
  bool operator==(const CudaError&) const = default;
};

namespace internal {

// By number, since older toolkits lack some of the names.
constexpr Code code_for_cuda(int error) noexcept {
  switch (error) {
    case 2:  // MemoryAllocation
      return Code::ResourceExhausted;
    case 600:  // NotReady
      return Code::Unavailable;
    case 226:  // Contained
    case 700:  // IllegalAddress
    case 702:  // LaunchTimeout
    case 710:  // Assert
    case 714:  // HardwareStackError
    case 715:  // IllegalInstruction
    case 716:  // MisalignedAddress
    case 717:  // InvalidAddressSpace
    case 718:  // InvalidPc
    case 719:  // LaunchFailure
    case 721:  // TensorMemoryLeak
    case 810:  // MpsClientTerminated
    case 911:  // ExternalDevice
      return Code::Fatal;
    default:
      return Code::External;
  }
}

}  // namespace internal

// OK for cudaSuccess. Fatal for the errors that leave the process's context unusable, such as an illegal
// address; ResourceExhausted for out of memory; Unavailable for not ready; else External. It leaves
// cudaGetLastError() as it was.
inline Status from_cuda(cudaError_t error,
                        std::source_location origin = std::source_location::current()) noexcept {
  if (error == cudaSuccess) return Ok();
  const CudaError detail{static_cast<int>(error)};
  internal::FormatString<2> name_and_text("%s: %s");
  name_and_text.where = origin;
  return Status(internal::code_for_cuda(detail.value), name_and_text, safe(cudaGetErrorName(error)),
                safe(cudaGetErrorString(error)))
      .attach(detail);
}

template <>
struct Adapter<cudaError_t> {
  static bool ok(cudaError_t error) noexcept { return error == cudaSuccess; }
  static Status to_status(cudaError_t error) noexcept { return from_cuda(error, {}); }
};

}  // namespace upshot

#pragma pop_macro("Status")
