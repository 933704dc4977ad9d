// For the audit: a last word if the process crashes.
#pragma once

#include <string>

namespace upshot::internal::v2 {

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

}  // namespace upshot::internal::v2
