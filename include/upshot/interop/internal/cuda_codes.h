// The Code for each cudaError_t.
#pragma once

#include "upshot/code.h"

namespace upshot::internal::v2 {

// The cases are numbers, since older toolkits lack some of the names.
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

}  // namespace upshot::internal::v2
