// The lines that report() shows under an error's first line, other than its details. Audience::Debug gets the
// same lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "record/view.h"

namespace upshot::internal::v2 {

// Calls `take` with each line of the notes, the origin, the hops and the stack trace, until it returns false.
void for_each_debug_line(View error, const std::function<bool(std::string_view)>& take);

// The lines of the origin, the hops and the stack trace.
std::vector<std::string> trace_lines(View error);

// The return trace, without its first hop if that is on the origin's line. A failed check records both there.
std::vector<Location> hops_after_origin(View error);

}  // namespace upshot::internal::v2
