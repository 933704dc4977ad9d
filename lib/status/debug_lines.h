// The lines that report() shows under an error's first line, other than its details. Audience::Debug gets the
// same lines.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "record/view.h"

namespace upshot::internal::v2 {

// Takes one line, and returns whether to go on.
using TakeLine = std::function<bool(std::string_view)>;

// Gives `take` the lines of the origin, the hops and the stack trace.
void for_each_trace_line(View error, const TakeLine& take);

// Gives `take` the lines of the notes, and then those of for_each_trace_line().
void for_each_debug_line(View error, const TakeLine& take);

// The return trace, without its first hop if that is on the origin's line. A failed check records both there.
std::vector<Location> hops_after_origin(View error);

}  // namespace upshot::internal::v2
