#include "port/files.h"

#ifdef __linux__
#include <sys/stat.h>

#include <filesystem>
#endif

namespace upshot::internal::v2 {

std::optional<std::string> file_behind([[maybe_unused]] int descriptor) {
#ifdef __linux__
  struct stat file = {};
  // A descriptor of epoll or eventfd has no type.
  if (fstat(descriptor, &file) == 0 && !S_ISSOCK(file.st_mode) && (file.st_mode & S_IFMT) != 0) {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  }
#endif
  return std::nullopt;
}

}  // namespace upshot::internal::v2
