// One conversion of a format, such as %-8.3f: reading it with its arguments, and printing it.
#pragma once

#include <cstddef>

#include "text/text.h"
#include "upshot/internal/format/syntax.h"

namespace upshot::internal::v2 {

// Reads the conversion after a '%', and replaces each `*` in it with the value of its argument.
Conversion read_conversion(FormatReader& reader, const char*& at, const Argument* arguments);

// How many bytes of a text argument the conversion prints, at most.
std::size_t most_bytes(const Conversion& conversion, const Argument& argument);

void write_conversion(Text& out, const Conversion& conversion, Argument argument);

// Writes an argument of the kind kNumbers as a list, such as [1, 2, 3].
void write_numbers(Text& out, const Argument& numbers);

}  // namespace upshot::internal::v2
