#include "audit/dropped.h"

#include <algorithm>
#include <utility>

#include "port/library_headers.h"
#include "record/stack.h"
#include "trace/function_names.h"

namespace upshot::internal::v2 {
namespace {

constinit thread_local const void* dropping_for = nullptr;

// Whether the function only destroys or overwrites the members of an object, as far as its name tells.
bool ends_members(const std::string& function) {
  return function.find('~') != std::string::npos || function.ends_with("operator=");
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

bool is_library_frame(const StackTrace::Frame& frame) {
  const std::string name = short_name(frame.function);
  const auto in_name = [&](std::string_view start) { return name.starts_with(start); };
  const auto in_module = [&](std::string_view start) {
    return std::string_view(frame.module).substr(frame.module.find_last_of("/\\") + 1).starts_with(start);
  };
  constexpr std::string_view kNames[] = {"upshot::", "std::", "__", "_Unwind_"};
  constexpr std::string_view kModules[] = {"libupshot", "libstdc++", "libc++",
                                           "libgcc",    "libunwind", "libc.so"};
  return std::ranges::any_of(kNames, in_name) || is_library_header(frame.file) ||
         std::ranges::any_of(kModules, in_module);
}

std::string function_of(const StackTrace::Frame& frame) {
  std::string name = short_name(frame.function);
  // The number of a lambda changes when another is added. g++ and clang spell it in these ways.
  name.resize(std::min({name.size(), name.find("::{lambda"), name.find("::$_"), name.find("::'lambda")}));
  // So does the number of a test case in Catch2 and doctest.
  for (const std::string_view numbered : {"C_A_T_C_H_T_E_S_T_", "CATCH2_INTERNAL_TEST_", "DOCTEST_ANON_"}) {
    if (name.find(numbered) != std::string::npos) return "TEST_CASE";
  }
  return name.substr(0, name.find("[abi:"));
}

Dropper dropper_in(const StackTrace& stack, const StackTrace& path) {
  const std::vector<StackTrace::Frame> frames = stack.frames();
  const std::vector<StackTrace::Frame> leading_there = path.frames();
  const auto frame = std::ranges::find_if(frames, [&](const StackTrace::Frame& each) {
    if (is_library_frame(each)) return false;
    const std::string function = function_of(each);
    return path.empty() || !ends_members(function) ||
           std::ranges::find(leading_there, function, function_of) != leading_there.end();
  });
  if (frame == frames.end()) return {};
  const std::string name = function_of(*frame);
  return {name.empty() ? upshot::format("%s+%#x", frame->module, frame->offset) : fitted_name(name),
          frame->file.empty() ? "" : upshot::format("%s:%d", frame->file, frame->line)};
}

}  // namespace upshot::internal::v2
