// For the audit: printing a note if the process crashes, and stopping a debugger.
#pragma once

#include <string>

namespace upshot::internal::v2 {

// While a CrashNote exists, SIGABRT and SIGSEGV print its words to stderr. Only one may exist at a time.
class CrashNote {
 public:
  explicit CrashNote(std::string words);
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote();

  // From now on, a call of exit() while a CrashNote exists prints it too, and ends the process with the
  // status 1.
  static void watch_exit() noexcept;

  // Removes and returns the words, for a caller that is about to abort and prints them itself. Returns "" if
  // there are none.
  static const char* take() noexcept;

 private:
  std::string words_;
};

// Stops a debugger here, if one is attached.
void stop_in_debugger() noexcept;

}  // namespace upshot::internal::v2
