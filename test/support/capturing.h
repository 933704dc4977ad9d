#pragma once

#include <string>

#include "support.h"

// While one lives, each new error gets a stack.
struct Capturing {
  Capturing() { upshot::capture_stack_traces(true); }
  Capturing(const Capturing&) = delete;
  Capturing& operator=(const Capturing&) = delete;
  ~Capturing() { upshot::capture_stack_traces(false); }
};

// It is the error's own, and none of its members or causes has another. Where there are no stacks, it has
// none.
inline bool has_one_stack(const upshot::Status& error) {
  const std::string report = error.report();
  return error.stack_trace().empty() != kHasStacks && report.find("  stack\n") == report.rfind("  stack\n");
}
