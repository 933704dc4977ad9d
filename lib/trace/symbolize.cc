#include "trace/symbolize.h"

#include <algorithm>

#include "port/saved_errno.h"
#include "trace/symbols.h"

namespace upshot::internal::v2 {
namespace {

// Whether the frame is Upshot's own, such as a wrapper from its headers that was inlined, or that has a real
// frame in an unoptimised build. The file is checked too, because some debug information omits namespaces.
bool is_upshots(const StackTrace::Frame& frame) {
  std::string_view name = frame.function;
  if (name.starts_with("_ZZ")) name.remove_prefix(1);
  name.remove_prefix(std::min(name.size(), name.find_first_not_of("_ZNKRO")));
  return name.starts_with("6upshot") || name.starts_with("upshot::") ||
         (frame.file.find("include/upshot/") != std::string::npos && frame.file.ends_with(".h"));
}

}  // namespace

std::vector<StackTrace::Frame> symbolize(std::span<const void* const> addresses, std::uint32_t loads) {
  if (addresses.empty()) return {};
  const SavedErrno saved;
  std::vector<StackTrace::Frame> frames = look_up(addresses, loads);
  auto first = frames.begin();
  while (first + 1 != frames.end() && is_upshots(*first)) ++first;
  frames.erase(frames.begin(), first);
  for (StackTrace::Frame& frame : frames) {
    // A suffix such as ".cold" or ".isra.0" names a piece that the optimiser split off.
    frame.function = frame.function.substr(
        0, frame.function.starts_with("_Z") || frame.function.ends_with(".cold") ? frame.function.find('.')
                                                                                 : std::string::npos);
    if (frame.function.starts_with("_Z")) frame.function = demangle(frame.function);
  }
  return frames;
}

}  // namespace upshot::internal::v2
