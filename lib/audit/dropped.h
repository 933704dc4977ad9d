// Where an error's last copy ended, and whose function that was.
#pragma once

#include <string>

#include "upshot/stack_trace.h"

namespace upshot::internal::v2 {

// While one lives, this thread is ending a Status for the function that `caller` returns to.
class Dropping {
 public:
  explicit Dropping(const void* caller) noexcept;
  Dropping(const Dropping&) = delete;
  Dropping& operator=(const Dropping&) = delete;
  ~Dropping();

  // From that function, or from the caller if no Dropping lives.
  static StackTrace stack() noexcept;

 private:
  const void* outer_;
};

// The first frame that belongs neither to Upshot nor to the standard library. It is empty if there is none.
struct Dropper {
  std::string function;  // Or its module and offset.
  std::string place;     // "file:line", if that is known.
};
Dropper dropper_in(const StackTrace& stack);

}  // namespace upshot::internal::v2
