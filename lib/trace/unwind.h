// Walks the calling thread's stack.
#pragma once

#ifndef __wasm__
#include <unwind.h>
#endif

#include <cstddef>
#include <cstdint>
#include <span>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

struct Unwinding {
  // Takes the address at which a frame goes on, and returns whether to go on to its caller. That address is a
  // return address unless the frame was interrupted by a signal.
  UPSHOT_INTERNAL_INLINE bool record(std::uintptr_t address, bool was_interrupted) noexcept {
    if (first != nullptr && code_at(address) != code_at(reinterpret_cast<std::uintptr_t>(first))) return true;
    first = nullptr;
    cut = size == addresses.size();
    // A return address belongs to the line after the call, or even to the next function.
    if (!cut) addresses[size++] = code_at(address) - (was_interrupted ? 0 : 1);
    return !cut;
  }

  // On 32-bit ARM the lowest bit of a return address says which instruction set it returns to.
  static const char* code_at(std::uintptr_t address) noexcept {
#ifdef __arm__
    address &= ~std::uintptr_t{1};
#endif
    return reinterpret_cast<const char*>(address);
  }

  std::span<const void*> addresses;  // The buffer to fill, innermost call first.
  const void* first;                 // The return address to start at, or null to start at once.
  std::size_t size = 0;
  bool cut = false;
  // How many libraries had been loaded, so that the addresses are never looked up in one that came later.
  std::uint32_t loads = 0;
};

void unwind(Unwinding& unwinding) noexcept;

}  // namespace upshot::internal::v2
