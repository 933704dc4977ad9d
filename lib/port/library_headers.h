#pragma once

#include <string_view>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

// Whether the file is a header of the standard library or of Upshot, by the folders that those install to.
// Such a header may make an error for the user, as emplace_back does, and is then no use as its origin.
inline bool is_library_header(std::string_view file) noexcept {
  for (const std::string_view folder :
       {"include/c++/", "include/g++-", "libcxx/include/", "include/upshot/"}) {
    if (file.find(folder) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace upshot::internal::v2
