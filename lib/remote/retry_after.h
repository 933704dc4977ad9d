// HTTP's Retry-After header, and the detail that it stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v2 {

// A RetryAfter. A negative delay counts as none.
PortableDetail retry_after_detail(std::int64_t milliseconds);

// Seconds, or a date in any of the three forms of RFC 9110, which counts from now. Nothing if it is neither.
std::optional<PortableDetail> read_retry_after(std::string_view header);

}  // namespace upshot::internal::v2
