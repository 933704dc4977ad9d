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
// returned. The child calls `at_end` last, even if `work` calls exit(), and destroys none of the program's
// statics. It is killed once it has run for `limit`, or when this process ends.
ChildEnd run_in_child(const std::function<std::string()>& work, void (*at_end)(),
                      std::chrono::milliseconds limit);

// Whether the program has LeakSanitizer, and that finds a leak now.
bool has_leaked();

}  // namespace upshot::internal::v2
