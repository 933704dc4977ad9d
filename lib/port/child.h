// For the audit: running code in a child process, and having a last word if it crashes in this one.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace upshot::internal::v1 {

struct ChildEnd {
  enum How { kAnswered, kExited, kSignalled, kKilled, kNotStarted };

  How how;
  int number = 0;  // The exit status, the signal, or for kNotStarted the errno.
  std::string answer = {};
};

// Calls `work` in a child, which is killed at `limit`, and gives what it returned.
ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds limit);

// Words for stderr, should the process abort or touch memory that is not its own while this lives. There is
// at most one.
class CrashNote {
 public:
  explicit CrashNote(std::string words);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

  // For a caller that is about to abort and says the words itself. Empty if there are none.
  static const char* take() noexcept;

 private:
  std::string words_;
};

}  // namespace upshot::internal::v1
