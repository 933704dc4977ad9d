// Making an error fit the limit of a transport.
#pragma once

#include <functional>

#include "wire/tree.h"

namespace upshot::internal::v2 {

// Removes the details for which drop(detail, is_the_error) holds, and keeps `error_detail` right.
void drop_details(PortableError& error, const std::function<bool(const PortableDetail&, bool)>& drop);

using Fits = std::function<bool(const PortableError&)>;

// Takes from an error until it fits, least useful first: each detail that cannot fit even alone; debug
// lines, causes, joined errors, unknown details and the hint; the message down to 128 bytes; and then
// attached details, the Request and RetryAfter last. The code stays, and so does a typed error that fits.
void make_fit(PortableError& error, const Fits& fits);

}  // namespace upshot::internal::v2
