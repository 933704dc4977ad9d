// Making an error fit the limit of a transport.
#pragma once

#include <functional>

#include "wire/tree.h"

namespace upshot::internal::v2 {

// Removes each detail for which drop(detail, is_the_error) is true, and updates `error_detail` to match.
void drop_details(PortableError& error, const std::function<bool(const PortableDetail&, bool)>& drop);

using Fits = std::function<bool(const PortableError&)>;

// Removes parts of an error until it fits, least useful first. The code stays, and so does a typed error that
// fits. The order is:
//   1. each detail that is too large even alone;
//   2. debug lines, causes, the members of a join, unknown details and the hint;
//   3. the message, down to 128 bytes;
//   4. attached details, with Request and RetryAfter last.
// Returns whether the error fitted as it was. `fits` was then called once, so what it encoded can be sent.
bool make_fit(PortableError& error, const Fits& fits);

}  // namespace upshot::internal::v2
