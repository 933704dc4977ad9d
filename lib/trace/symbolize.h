// Names, files and lines for the addresses of a stack.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// Looks up each address, and leaves out Upshot's own calls at the top of the stack. `loads` is what
// loads_so_far() returned when the addresses were captured.
std::vector<StackTrace::Frame> symbolize(std::span<const void* const> addresses, std::uint32_t loads);

// Whether this thread is inside symbolize(), whose file calls are not steps for the audit.
bool is_reading_a_trace() noexcept;

}  // namespace upshot::internal::v2
