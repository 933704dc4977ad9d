// The names of a scoped enum's values.
#pragma once

#include <string_view>

#include "upshot/internal/format/argument.h"

namespace upshot::internal::v2 {

// The name of an argument of the kind kEnumerator, or an empty text if the enum has none for that value.
std::string_view enumerator_name(const Argument& enumerator) noexcept;

}  // namespace upshot::internal::v2
