// For the audit: running code in a child process.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace upshot::internal::v2 {

struct ChildEnd {
  enum How { kAnswered, kExited, kSignalled, kKilled, kNotStarted };

  How how;
  int number = 0;  // The exit status, the signal, or for kNotStarted the errno.
  std::string answer = {};
};

// Calls `work` in a child process, and says how the child ended. If `work` finished, `answer` is what it
// returned. The child is killed once it has run for `limit`.
ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds limit);

}  // namespace upshot::internal::v2
