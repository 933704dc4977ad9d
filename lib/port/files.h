// For the audit: what a file descriptor stands for.
#pragma once

#include <optional>
#include <string>

namespace upshot::internal::v2 {

// The path of an open file, folder, pipe or device, which may be empty. Returns nothing for anything else,
// such as a socket.
std::optional<std::string> file_behind(int descriptor);

}  // namespace upshot::internal::v2
