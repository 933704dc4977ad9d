// The detail that keeps another server's problem document, so that a relay can send it on.
#pragma once

#include <optional>
#include <string_view>

#include "remote/json.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

inline constexpr std::string_view kOwnMember = "upshot";
inline constexpr std::string_view kNoType = "about:blank";

// Removes from `problem` the members that a relay writes itself, and returns the rest as an HTTP_PROBLEM
// detail. Returns nothing if it has no type, since its members could then hold anything, even a stack trace.
std::optional<PortableDetail> keep_foreign_problem(Json& problem, JsonLibrary library);

// Adds the type and the members of the error's HTTP_PROBLEM detail to the object that is open, and returns
// that detail. Adds nothing and returns null if the detail is missing or invalid, or if the error has a typed
// error to send instead.
const PortableDetail* relay_foreign_problem(JsonWriter& out, const PortableError& error, JsonLibrary library);

// Takes the JSON in an HTTP_PROBLEM's `members`, and returns it with only the members that RFC 9457 defines.
std::string standard_members(const std::string& members, JsonLibrary library);

}  // namespace upshot::internal::v2
