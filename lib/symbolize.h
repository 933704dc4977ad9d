#pragma once

#include <span>
#include <vector>

#include "upshot/stack_trace.h"

namespace upshot::internal {

// Looks up each address, and leaves out the calls at the top that are Upshot's own.
std::vector<StackTrace::Frame> symbolize(std::span<const void* const> addresses);

}  // namespace upshot::internal
