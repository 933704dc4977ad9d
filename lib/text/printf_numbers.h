// Writes numbers as printf does in the C locale. Any `*` in a Conversion must already have been replaced with
// its value, as read_conversion() does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/text.h"
#include "upshot/internal/format/syntax.h"

namespace upshot::internal::v2 {

#ifdef __SIZEOF_INT128__
using WidestInteger = __uint128_t;
#else
using WidestInteger = std::uint64_t;
#endif

// For %d, %i, %u, %x, %X and %o. `bits` is the number, sign-extended, and `size` is the size of its type.
void write_integer(Text& out, const Conversion& conversion, WidestInteger bits, std::size_t size,
                   bool is_signed);

// For %f, %e, %g, %a and their capitals.
void write_real(Text& out, const Conversion& conversion, double number);
void write_real(Text& out, const Conversion& conversion, long double number);
// For %f, %e or %g with no flag or width, and a precision under 10.
void write_bare_real(Text& out, char letter, int precision, double number);

// Pads any text to the width, with spaces.
void write_padded(Text& out, const Conversion& conversion, std::string_view text);

}  // namespace upshot::internal::v2
