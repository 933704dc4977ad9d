// The detail that keeps another server's problem document, so that a relay can send it on.
#pragma once

#include <optional>
#include <string_view>

#include "remote/json.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

inline constexpr std::string_view kOwnMember = "upshot";
inline constexpr std::string_view kNoType = "about:blank";

// Leaves of the document only the members that a relay does not write anew, and returns the detail. A
// problem's type defines those; without one they could be anything, a stack included, so there is none.
std::optional<PortableDetail> keep_foreign_problem(Json& problem, JsonLibrary library);

// Starts a document with the type and members in the error's detail, and takes that detail from it.
std::optional<Json> take_foreign_problem(PortableError& error, JsonLibrary library);

// Of a detail's members, those that RFC 9457 defines.
std::string standard_members(const std::string& members, JsonLibrary library);

}  // namespace upshot::internal::v2
