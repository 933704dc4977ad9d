// The names of functions, as reports show them.
#pragma once

#include <string>
#include <string_view>

namespace upshot::internal::v2 {

// "ns::load" of "upshot::Result<int> ns::load(const std::string&) [with T = int]". Unnamed namespaces are
// left out.
std::string short_name(std::string_view signature);

// A name of at most 120 bytes. A longer one loses what is in its brackets, the innermost first.
std::string fitted_name(std::string_view name);

}  // namespace upshot::internal::v2
