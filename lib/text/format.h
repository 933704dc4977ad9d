// Printing a format, and what a format does with its arguments. Each must have been checked against them.
#pragma once

#include <cstddef>
#include <span>

#include "text/text.h"

namespace upshot::internal::v2 {

void write_format(Text& out, const char* format, const Argument* arguments);

// How many bytes of the text at `index` the format may print. A C string that it does not print is not read.
std::size_t bytes_printed(const char* format, const Argument* arguments, std::size_t index) noexcept;

// Replaces each argument that is not safe by "<redacted>".
void redact(const char* format, std::span<Argument> arguments);

}  // namespace upshot::internal::v2
