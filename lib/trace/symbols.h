// What a platform knows about the addresses of a stack. Each has a file, symbols_*.cc, that defines these.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// How many libraries have ever been loaded, where the system counts them. A trace keeps the number, so that
// its addresses are not looked up in a library that came later.
std::uint32_t loads_so_far() noexcept;

// At least one frame for each address: the calls that were inlined there, then the function itself. Names may
// be mangled. Whatever is not certain is left empty.
std::vector<StackTrace::Frame> look_up(std::span<const void* const> addresses, std::uint32_t loads);

}  // namespace upshot::internal::v2
