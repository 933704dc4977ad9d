// A PortableError as JSON: the member "upshot" of a problem document. docs/formats.md describes it.
#pragma once

#include <optional>

#include "remote/json.h"
#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// Adds the parts of the error to the object that is open, except for those that the document around it has:
// the message, and the detail `relayed` if that is not null.
void write_error_json(JsonWriter& out, const PortableError& error, const PortableDetail* relayed);

// Returns nothing if errors nest deeper than a PortableError may. A missing or unknown code becomes Unknown.
std::optional<PortableError> read_error_json(const Json& object);

// Reads the fields of a detail from the JSON object at object[member].
decltype(PortableDetail::fields) read_fields(const Json& object, std::string_view member);

}  // namespace upshot::internal::v2
