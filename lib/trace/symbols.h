// Looks up the addresses of a stack. Each platform defines these functions in its own symbols_*.cc.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// Returns at least one frame for each address: the calls that were inlined there, then the function itself.
// Names may be mangled. A field that is not known for certain is left empty.
std::vector<StackTrace::Frame> look_up(std::span<const void* const> addresses, std::uint32_t loads);

}  // namespace upshot::internal::v2
