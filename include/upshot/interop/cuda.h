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
#include "upshot/interop/internal/cuda_codes.h"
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

// Converts a cudaError_t, and leaves cudaGetLastError() as it was. cudaSuccess gives OK. The code is Fatal
// for the errors that leave the process's CUDA context unusable, such as an illegal address. It is
// ResourceExhausted for "out of memory", Unavailable for "not ready", and otherwise External.
inline Status from_cuda(cudaError_t error,
                        std::source_location origin = std::source_location::current()) noexcept {
  if (error == cudaSuccess) return Ok();
  const CudaError detail{static_cast<int>(error)};
  internal::CheckedFormat<2> name_and_text("%s: %s");
  name_and_text.where = origin;
  return internal::StatusAccess::adopt(internal::make_error(internal::code_for_cuda(detail.value),
                                                            internal::Source::kOutside, name_and_text,
                                                            safe(cudaGetErrorName(error)),
                                                            safe(cudaGetErrorString(error))))
      .attach(detail);
}

template <>
struct Adapter<cudaError_t> {
  static bool ok(cudaError_t error) noexcept { return error == cudaSuccess; }
  static Status to_status(cudaError_t error) noexcept { return from_cuda(error, {}); }
};

}  // namespace upshot

#pragma pop_macro("Status")
