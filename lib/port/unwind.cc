#include "port/unwind.h"

namespace upshot::internal::v1 {

_Unwind_Reason_Code record_frame(_Unwind_Context* context, void* unwinding) {
  auto& [addresses, first, size, cut] = *static_cast<Unwinding*>(unwinding);
  int at_instruction = 0;
  const auto* const address = reinterpret_cast<const char*>(_Unwind_GetIPInfo(context, &at_instruction));
  if (address == nullptr || (first != nullptr && address != first)) return _URC_NO_REASON;
  first = nullptr;
  cut = size == addresses.size();
  if (cut) return _URC_END_OF_STACK;
  // A return address belongs to the line after the call, or even to the next function.
  addresses[size++] = at_instruction != 0 ? address : address - 1;
  return _URC_NO_REASON;
}

}  // namespace upshot::internal::v1
