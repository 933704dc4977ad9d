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

// The first frame of a stack that belongs neither to Upshot nor to the standard library. Both strings are
// empty if there is no such frame.
struct Dropper {
  std::string function;  // The function's name, or its module and offset if the name is unknown.
  std::string place;     // "file:line", if that is known.
};
Dropper dropper_in(const StackTrace& stack);

}  // namespace upshot::internal::v2
