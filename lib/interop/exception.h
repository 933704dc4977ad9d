// Shared by exception.cc, which throws errors, and from_exception.cc, which turns exceptions into errors.
#pragma once

#include "upshot/exception.h"

namespace upshot::internal::v2 {

// The type of the std::exception_ptr that an error keeps for rethrow_original().
extern const ObjectType kOriginalException;

}  // namespace upshot::internal::v2
