// HTTP's Retry-After header, and the detail that it stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// Makes a RetryAfter detail. A negative delay becomes 0.
PortableDetail retry_after_detail(std::int64_t milliseconds);

// Reads a number of seconds, or a date in any of the three forms of RFC 9110. A date gives the delay from the
// present time. Returns nothing for any other text.
std::optional<PortableDetail> read_retry_after(std::string_view header);

}  // namespace upshot::internal::v2
