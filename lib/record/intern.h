// Copies that last as long as the process, since a Location may outlive its Status and the code that made it.
// There is one for each distinct value.
#pragma once

#include <source_location>
#include <string_view>

#include "upshot/location.h"

namespace upshot::internal::v2 {

const char* intern(std::string_view text);
Location intern(const Location& place);

// For a library that takes a place in no other form.
std::source_location interned_source_location(const Location& place);

}  // namespace upshot::internal::v2
