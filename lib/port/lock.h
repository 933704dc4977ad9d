// The library's locks. A child of fork() finds each one free, whatever other threads were doing.
#pragma once

namespace upshot::internal::v2 {

// Holds one for a scope. They work before main and after it.
class Lock {
 public:
  // A thread that holds one may take only those after it.
  enum Of { kAudit, kSymbols, kLoader, kCount };

  explicit Lock(Of which) noexcept;
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  Of which_;
};

}  // namespace upshot::internal::v2
