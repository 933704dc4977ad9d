// The names of types, cut down to the part that every compiler and standard library spells alike.
// Fingerprints include these names, so the rules may never change. docs/formats.md lists the rules.
#pragma once

#include <string>
#include <string_view>

namespace upshot::internal::v2 {

// Turns "acme::{anonymous}::Busy<long int>" into "Busy".
std::string plain_type_name(std::string_view spelling);

// Turns "boost::wrapexcept<std::filesystem::__cxx11::filesystem_error>" into
// "std::filesystem::filesystem_error".
std::string plain_exception_name(std::string_view demangled);

}  // namespace upshot::internal::v2
