// Finds the function in the user's code that destroyed an error's last copy.
#pragma once

#include <string>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// While a Dropping lives, this thread is destroying a Status for the function that the return address
// `caller` points into.
class Dropping {
 public:
  explicit Dropping(const void* caller) noexcept;
  Dropping(const Dropping&) = delete;
  Dropping& operator=(const Dropping&) = delete;
  ~Dropping();

  // Captures the stack, starting at that function. If no Dropping lives, it starts at the caller of stack().
  static StackTrace stack() noexcept;

 private:
  const void* outer_;
};

// Whether the frame belongs to Upshot or to the standard library.
bool is_library_frame(const StackTrace::Frame& frame);

// The short name of the frame's function. A lambda counts as the function that it is in.
std::string function_of(const StackTrace::Frame& frame);

// Both strings are empty if the function is not known.
struct Dropper {
  std::string function;  // The function's name, or its module and offset if the name is unknown.
  std::string place;     // "file:line", if that is known.
};

// The first frame of `stack` that is the user's own. `path` led to the error's origin, and may be empty. A
// destructor that is not on that path only held the error in a member, so the function that called it is to
// blame.
Dropper dropper_in(const StackTrace& stack, const StackTrace& path);

}  // namespace upshot::internal::v2
