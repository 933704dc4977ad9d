// Interned strings: copies that last as long as the process, one for each distinct value. A Location needs
// them because it may outlive its Status, and the plugin that made it.
#pragma once

#include <source_location>
#include <string_view>

#include "upshot/location.h"

namespace upshot::internal::v2 {

const char* intern(std::string_view text);
Location intern(const Location& place);

// For a library, such as Abseil, that takes a place only as a std::source_location.
std::source_location interned_source_location(const Location& place);

}  // namespace upshot::internal::v2
