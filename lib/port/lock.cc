#include "port/lock.h"

#ifdef _WIN32
#include "port/win32.h"
#else
#include <pthread.h>
#include <sched.h>
#endif

#include <atomic>

namespace upshot::internal::v2 {

#ifdef _WIN32

namespace {
SRWLOCK locks[Lock::kCount] = {};
}

Lock::Lock(Of which) noexcept : which_(which) { AcquireSRWLockExclusive(&locks[which_]); }
Lock::~Lock() { ReleaseSRWLockExclusive(&locks[which_]); }

NoFork::NoFork() noexcept = default;
NoFork::~NoFork() = default;

#else

namespace {

pthread_mutex_t locks[Lock::kCount] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                                       PTHREAD_MUTEX_INITIALIZER};

constinit std::atomic<int> no_forks = 0;

void take_all_locks() {
  for (pthread_mutex_t& lock : locks) pthread_mutex_lock(&lock);
  while (no_forks != 0) sched_yield();
}

void free_all_locks() {
  for (pthread_mutex_t& lock : locks) pthread_mutex_unlock(&lock);
}

// This runs at load time and not on first use, because a fork could interrupt the first use.
__attribute__((constructor)) void guard_locks_from_fork() {
  pthread_atfork(take_all_locks, free_all_locks, free_all_locks);
}

}  // namespace

Lock::Lock(Of which) noexcept : which_(which) { pthread_mutex_lock(&locks[which_]); }
Lock::~Lock() { pthread_mutex_unlock(&locks[which_]); }

NoFork::NoFork() noexcept {
  const Lock lock(Lock::kLoader);  // Waits for a fork that is under way.
  ++no_forks;
}
NoFork::~NoFork() { --no_forks; }

#endif

}  // namespace upshot::internal::v2
