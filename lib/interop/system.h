// Turns a std::error_code into an error. The code that converts exceptions uses this too.
#pragma once

#include "port/system_errors.h"
#include "record/build.h"
#include "upshot/interop/system.h"

namespace upshot::internal::v2 {

Code code_for(const std::error_code& code) noexcept;

// Makes the error for an exception that holds an error_code. Unless that code is zero or one of Upshot's own,
// the error comes from new_numbered() and has a SystemError.
Status error_with_code(const std::error_code& code, const char* format, Arguments arguments,
                       const Start& start) noexcept;

}  // namespace upshot::internal::v2
