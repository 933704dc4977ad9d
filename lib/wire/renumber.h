// Platforms number their errors differently, so a SystemError travels with Linux's numbers.
#pragma once

#include <optional>

#include "port/system_errors.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// If the detail is a SystemError, returns it after number_to_send or number_received. Any other detail
// travels as it is, and gives nothing.
std::optional<PortableDetail> renumbered(const PortableDetail& detail,
                                         SystemNumber (*change)(SystemNumber) noexcept);

}  // namespace upshot::internal::v2
