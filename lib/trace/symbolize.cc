#include "trace/symbolize.h"

#include <algorithm>

#include "port/saved_errno.h"
#include "trace/symbols.h"

namespace upshot::internal::v2 {
namespace {

constinit thread_local bool reads_a_trace = false;

struct ReadingATrace {
  UPSHOT_INTERNAL_NOINLINE ReadingATrace() noexcept { reads_a_trace = true; }
  ReadingATrace(const ReadingATrace&) = delete;
  ReadingATrace& operator=(const ReadingATrace&) = delete;
  UPSHOT_INTERNAL_NOINLINE ~ReadingATrace() { reads_a_trace = false; }
};

// Leaves out a suffix such as ".cold" or ".isra.0", which names a piece that the optimiser split off.
std::string without_suffix(const std::string& symbol) {
  if (!symbol.starts_with("_Z") && !symbol.ends_with(".cold")) return symbol;
  // The state of a coroutine is a type whose name g++ ends in this.
  constexpr std::string_view kFrame = ".Frame";
  const std::size_t frame = symbol.rfind(kFrame);
  return symbol.substr(0, symbol.find('.', frame != std::string::npos ? frame + kFrame.size() : 0));
}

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

UPSHOT_INTERNAL_NOINLINE bool is_reading_a_trace() noexcept { return reads_a_trace; }

std::vector<StackTrace::Frame> symbolize(std::span<const void* const> addresses, std::uint32_t loads) {
  if (addresses.empty()) return {};
  const SavedErrno saved;
  std::vector<StackTrace::Frame> frames;
  {
    const ReadingATrace reading;
    frames = look_up(addresses, loads);
  }
  auto first = frames.begin();
  while (first + 1 != frames.end() && is_upshots(*first)) ++first;
  frames.erase(frames.begin(), first);
  for (StackTrace::Frame& frame : frames) {
    frame.function = without_suffix(frame.function);
    if (frame.function.starts_with("_Z")) frame.function = demangle(frame.function);
  }
  return frames;
}

}  // namespace upshot::internal::v2
