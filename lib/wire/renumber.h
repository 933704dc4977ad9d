// Platforms number their errors differently, so a SystemError travels with Linux's numbers.
#pragma once

#include "port/system_errors.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// If the detail is a SystemError, applies number_to_send or number_received to it.
void renumber(PortableDetail& detail, SystemNumber (*change)(SystemNumber) noexcept);

}  // namespace upshot::internal::v2
