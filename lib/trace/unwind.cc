#ifndef __wasm__

#include "trace/unwind.h"

#include <cstdint>

namespace upshot::internal::v2 {
namespace {

// On 32-bit ARM the lowest bit of a return address says which instruction set it returns to.
const char* code_at(std::uintptr_t address) {
#ifdef __arm__
  address &= ~std::uintptr_t{1};
#endif
  return reinterpret_cast<const char*>(address);
}

}  // namespace

_Unwind_Reason_Code record_frame(_Unwind_Context* context, void* unwinding) {
  auto& [addresses, first, size, cut] = *static_cast<Unwinding*>(unwinding);
  int at_instruction = 0;
  const char* const address = code_at(_Unwind_GetIPInfo(context, &at_instruction));
  if (address == nullptr || (first != nullptr && address != code_at(reinterpret_cast<std::uintptr_t>(first))))
    return _URC_NO_REASON;
  first = nullptr;
  cut = size == addresses.size();
  if (cut) return _URC_END_OF_STACK;
  // A return address belongs to the line after the call, or even to the next function.
  addresses[size++] = at_instruction != 0 ? address : address - 1;
  return _URC_NO_REASON;
}

void record_first_alone(Unwinding& unwinding) {
  unwinding.addresses[unwinding.size++] = code_at(reinterpret_cast<std::uintptr_t>(unwinding.first)) - 1;
}

}  // namespace upshot::internal::v2

#endif
