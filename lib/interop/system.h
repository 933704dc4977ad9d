// What a std::error_code means, for those that arrive inside an exception too.
#pragma once

#include "port/system_errors.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

namespace upshot::internal::v1 {

Code code_for(const std::error_code& code) noexcept;

// The error with a SystemError attached, unless the code is zero or one of Upshot's own.
Status with_number(const Status& error, const std::error_code& code) noexcept;

// If the detail is a SystemError, applies number_to_send or number_received to it.
void renumber(PortableDetail& detail, SystemNumber (*change)(SystemNumber) noexcept);

}  // namespace upshot::internal::v1
