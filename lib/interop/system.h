// What a std::error_code means, for those that arrive inside an exception too.
#pragma once

#include "port/system_errors.h"
#include "record/build.h"
#include "upshot/interop/system.h"

namespace upshot::internal::v2 {

Code code_for(const std::error_code& code) noexcept;

// The error for an exception that holds a code, as new_numbered() makes it. It has a SystemError, unless the
// code is zero or one of Upshot's own.
Status error_with_code(const std::error_code& code, const char* format, Arguments arguments,
                       const Start& start) noexcept;

}  // namespace upshot::internal::v2
