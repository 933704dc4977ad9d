#pragma once

#include <string>
#include <vector>

#include "upshot/status.h"

namespace upshot::internal {

// What report() shows under an error's first line, besides its details: notes, places and the stack.
std::vector<std::string> debug_lines(const Status& error);

}  // namespace upshot::internal
