// Prints a format, and works out how it uses its arguments. Every format given to these functions must have
// been checked against its arguments.
#pragma once

#include <cstddef>
#include <span>

#include "text/text.h"

namespace upshot::internal::v2 {

void write_format(Text& out, const char* format, const Argument* arguments);

// The most bytes of the text argument at `index` that the format can print. Callers use this to avoid reading
// a C string further than the format does.
std::size_t bytes_printed(const char* format, const Argument* arguments, std::size_t index) noexcept;

// Replaces each argument that is not marked safe() with "<redacted>".
void redact(const char* format, std::span<Argument> arguments);

}  // namespace upshot::internal::v2
