// The names of functions, as reports show them.
#pragma once

#include <string>
#include <string_view>

namespace upshot::internal::v2 {

// Turns "upshot::Result<int> ns::load(const std::string&) [with T = int]" into "ns::load". Unnamed namespaces
// are left out.
std::string short_name(std::string_view signature);

// Shortens a name to at most 120 bytes. The contents of its brackets go first, starting with the innermost.
std::string fitted_name(std::string_view name);

}  // namespace upshot::internal::v2
