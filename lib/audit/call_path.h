// The call path by which a run has reached a step.
#pragma once

#include <cstdint>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

// Calls the function under audit. A path ends at this call, so that it is the same in every run.
void call_at_end_of_paths(const Action& run, Status& outcome);

class CallPath {
 public:
  // Walks the whole stack, from the function that the return address `caller` points into.
  explicit CallPath(const void* caller);

  // Equal for paths through the same calls, so that a recursion is one path at any depth.
  std::uint64_t key() const;
  StackTrace trace() const noexcept;

 private:
  std::vector<const void*> addresses_;
  std::uint32_t loads_ = 0;
};

}  // namespace upshot::internal::v2
