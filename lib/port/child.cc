#include "port/child.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <utility>

#include "upshot/internal/attributes.h"

#if UPSHOT_INTERNAL_HAS_FORK
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace upshot::internal::v1 {
namespace {

constinit std::atomic<const char*> crash_words = nullptr;

constexpr int kNotedSignals[] = {SIGABRT, SIGSEGV};

#if UPSHOT_INTERNAL_HAS_FORK

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  }
}

struct sigaction actions_before[std::size(kNotedSignals)];

void stop_noting() {
  for (std::size_t i = 0; i < std::size(kNotedSignals); ++i)
    sigaction(kNotedSignals[i], &actions_before[i], nullptr);
}

// The handler from before then gets the signal. A bad access comes again by itself, with its address.
void say_crash_words(int signal, siginfo_t* info, void* /*context*/) {
  write_all(STDERR_FILENO, CrashNote::take());
  stop_noting();
  if (signal == SIGABRT || info->si_code <= 0) std::raise(signal);
}

void start_noting() {
  struct sigaction action = {};
  action.sa_sigaction = say_crash_words;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (std::size_t i = 0; i < std::size(kNotedSignals); ++i)
    sigaction(kNotedSignals[i], &action, &actions_before[i]);
}

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

// The answer follows its size, so that one which was cut short is told from a whole one.
[[noreturn]] void be_the_child(const std::function<std::string()>& work, int descriptor) noexcept {
  // A test framework's handlers would report the crash as a failure of the test.
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM}) std::signal(signal, SIG_DFL);
  const std::string answer = work();
  const std::size_t size = answer.size();
  flush_output();
  write_all(descriptor, {reinterpret_cast<const char*>(&size), sizeof size});
  write_all(descriptor, answer);
  _exit(0);
}

// The end of the pipe proves nothing, since the child may have started processes that hold it too.
ChildEnd wait_for(pid_t child, int descriptor, std::chrono::milliseconds limit) {
  const auto start = std::chrono::steady_clock::now();
  std::string bytes;
  int status = 0;
  bool killed = false;
  for (bool alive = true; alive;) {
    pollfd readable = {descriptor, POLLIN, 0};
    poll(&readable, 1, 5);
    if (!killed && std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() -
                                                                         start) >= limit) {
      killed = kill(child, SIGKILL) == 0;
    }
    alive = waitpid(child, &status, WNOHANG) == 0;
    char buffer[4096];
    ssize_t size = 0;
    while ((size = read(descriptor, buffer, sizeof buffer)) > 0)
      bytes.append(buffer, static_cast<std::size_t>(size));
    if (size == 0 && alive) usleep(200);  // At the end of the pipe, poll() does not wait.
  }
  std::size_t size = SIZE_MAX;
  if (bytes.size() >= sizeof size) std::memcpy(&size, bytes.data(), sizeof size);
  if (size != SIZE_MAX && bytes.size() - sizeof size == size)
    return {ChildEnd::kAnswered, 0, bytes.substr(sizeof size)};
  if (killed) return {ChildEnd::kKilled};
  return WIFSIGNALED(status) ? ChildEnd{ChildEnd::kSignalled, WTERMSIG(status)}
                             : ChildEnd{ChildEnd::kExited, WEXITSTATUS(status)};
}

#else

void (*handlers_before[std::size(kNotedSignals)])(int);

void stop_noting() {
  for (std::size_t i = 0; i < std::size(kNotedSignals); ++i)
    std::signal(kNotedSignals[i], handlers_before[i]);
}

void say_crash_words(int signal) {
  std::fputs(CrashNote::take(), stderr);
  std::fflush(stderr);
  stop_noting();
  std::raise(signal);
}

void start_noting() {
  for (std::size_t i = 0; i < std::size(kNotedSignals); ++i)
    handlers_before[i] = std::signal(kNotedSignals[i], say_crash_words);
}

#endif

}  // namespace

#if UPSHOT_INTERNAL_HAS_FORK

ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds limit) {
  int ends[2];
  if (pipe(ends) != 0) return {ChildEnd::kNotStarted, errno};
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  flush_output();  // Else the child would write it too.
  const pid_t child = fork();
  ChildEnd end = {ChildEnd::kNotStarted, errno};
  if (child == 0) be_the_child(work, ends[1]);
  close(ends[1]);
  if (child > 0) end = wait_for(child, ends[0], limit);
  close(ends[0]);
  return end;
}

#else

ChildEnd run_in_child(const std::function<std::string()>& /*work*/, std::chrono::milliseconds /*limit*/) {
  return {ChildEnd::kNotStarted, ENOSYS};
}

#endif

CrashNote::CrashNote(std::string words) : words_(std::move(words)) {
  crash_words = words_.c_str();
  start_noting();
}

CrashNote::~CrashNote() {
  stop_noting();
  crash_words = nullptr;
}

const char* CrashNote::take() noexcept {
  const char* const words = crash_words.exchange(nullptr);
  return words != nullptr ? words : "";
}

}  // namespace upshot::internal::v1
