// The library's locks. A child of fork() finds each one free, whatever other threads were doing.
#pragma once

namespace upshot::internal::v2 {

// Holds one of the locks for a scope. The locks also work before main starts and after it returns.
class Lock {
 public:
  // A thread that holds a lock may take only the locks that come after it in this list.
  enum Of { kAudit, kSymbols, kLoader, kCount };

  explicit Lock(Of which) noexcept;
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  Of which_;
};

// Keeps fork() waiting for a scope, in which the thread takes no Lock. Unlike a Lock, it does not keep other
// threads waiting.
class NoFork {
 public:
  NoFork() noexcept;
  NoFork(const NoFork&) = delete;
  NoFork& operator=(const NoFork&) = delete;
  ~NoFork();  // NOLINT(performance-trivially-destructible): it is only so on Windows, which has no fork().
};

}  // namespace upshot::internal::v2
