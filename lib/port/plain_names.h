// The names of types, cut down to what every compiler and standard library spells alike. Fingerprints are
// made of these, so docs/formats.md has the rules, and they may never change.
#pragma once

#include <string>
#include <string_view>

namespace upshot::internal::v2 {

// "Busy" of "acme::{anonymous}::Busy<long int>".
std::string plain_type_name(std::string_view spelling);

// "std::filesystem::filesystem_error" of "boost::wrapexcept<std::filesystem::__cxx11::filesystem_error>".
std::string plain_exception_name(std::string_view demangled);

}  // namespace upshot::internal::v2
