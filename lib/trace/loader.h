// What capturing a stack needs to know from the system's loader of libraries.
#pragma once

#include <cstdint>

namespace upshot::internal::v2 {

struct Loads {
  std::uint32_t count = 0;  // How many libraries have ever been loaded, where the system counts them.
  bool is_current = false;  // If not, the count may be too low.
};

#ifdef __linux__

Loads loads_so_far() noexcept;

// Whether the address is in the code of the program or of a loaded library. Call this only after a current
// count, and under a NoFork.
bool is_loaded_code(std::uintptr_t address) noexcept;

bool is_forked_child() noexcept;

// Says that a call of the loader has returned, and so that its lock works in this process.
void note_loader_answered() noexcept;

#else

inline Loads loads_so_far() noexcept { return {}; }

#endif

}  // namespace upshot::internal::v2
