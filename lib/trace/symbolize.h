// Names, files and lines for the addresses of a stack.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// Looks up each address, and leaves out the calls at the top that are Upshot's own. `loads` is what
// loads_so_far() gave when they were captured.
std::vector<StackTrace::Frame> symbolize(std::span<const void* const> addresses, std::uint32_t loads);

}  // namespace upshot::internal::v2
