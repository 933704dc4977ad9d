// A PortableError as JSON: the member "upshot" of a problem document. docs/formats.md describes it.
#pragma once

#include <optional>

#include "remote/json.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// Adds the error's members to an object.
void write_members(Json& object, const PortableError& error);

// Nothing, if errors nest deeper than a PortableError may. A code that is missing or unknown is Unknown.
std::optional<PortableError> read_members(const Json& object);

// The fields of a detail, from the object that is that member.
decltype(PortableDetail::fields) read_fields(const Json& object, std::string_view member);

}  // namespace upshot::internal::v2
