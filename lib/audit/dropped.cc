#include "audit/dropped.h"

#include <algorithm>
#include <utility>

#include "record/stack.h"
#include "trace/function_names.h"

namespace upshot::internal::v2 {
namespace {

constinit thread_local const void* dropping_for = nullptr;

bool is_library_frame(const StackTrace::Frame& frame) {
  const std::string name = short_name(frame.function);
  const auto in_name = [&](std::string_view start) { return name.starts_with(start); };
  const auto in_file = [&](std::string_view part) { return frame.file.find(part) != std::string::npos; };
  const auto in_module = [&](std::string_view start) {
    return std::string_view(frame.module).substr(frame.module.find_last_of("/\\") + 1).starts_with(start);
  };
  constexpr std::string_view kNames[] = {"upshot::", "std::", "__", "_Unwind_"};
  constexpr std::string_view kFiles[] = {"include/upshot/", "include/c++/"};
  constexpr std::string_view kModules[] = {"libupshot", "libstdc++", "libc++",
                                           "libgcc",    "libunwind", "libc.so"};
  return std::ranges::any_of(kNames, in_name) || std::ranges::any_of(kFiles, in_file) ||
         std::ranges::any_of(kModules, in_module);
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Dropping::Dropping(const void* caller) noexcept
    : outer_(std::exchange(dropping_for, caller)) {}

UPSHOT_INTERNAL_NOINLINE Dropping::~Dropping() { dropping_for = outer_; }

UPSHOT_INTERNAL_NOINLINE StackTrace Dropping::stack() noexcept {
  StackTrace trace;
  StackAccess::fill(trace, dropping_for != nullptr ? dropping_for : UPSHOT_INTERNAL_CALLER);
  return trace;
}

Dropper dropper_in(const StackTrace& stack) {
  const std::vector<StackTrace::Frame> frames = stack.frames();
  const auto frame = std::ranges::find_if_not(frames, is_library_frame);
  if (frame == frames.end()) return {};
  // A lambda counts as the function that it is in.
  const std::string name = short_name(frame->function);
  return {name.empty() ? upshot::format("%s+%#x", frame->module, frame->offset)
                       : fitted_name(name.substr(0, name.find("::{lambda"))),
          frame->file.empty() ? "" : upshot::format("%s:%d", frame->file, frame->line)};
}

}  // namespace upshot::internal::v2
