// What report() shows under an error's first line, besides its details. A debug export sends the same lines.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "record/view.h"

namespace upshot::internal::v2 {

// Gives `take` the notes, the places and the stack, for as long as it returns true.
void for_each_debug_line(View error, const std::function<bool(std::string_view)>& take);

// The same without the notes.
std::vector<std::string> trace_lines(View error);

// The return trace. A failed check is both the origin and the first hop, and this leaves that hop out.
std::vector<Location> hops_after_origin(View error);

}  // namespace upshot::internal::v2
