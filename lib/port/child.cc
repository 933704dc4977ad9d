#include "port/child.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "port/saved_errno.h"
#include "upshot/internal/attributes.h"

#if UPSHOT_INTERNAL_HAS_FORK
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#ifdef __ELF__
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((weak, visibility("default"))) int __lsan_do_recoverable_leak_check();
#endif

namespace upshot::internal::v2 {

#if UPSHOT_INTERNAL_HAS_FORK

namespace {

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) return;
    bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  }
}

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

// A message follows its size, so that one which was cut short is told from a whole one.
void send_message(int descriptor, std::string_view message) {
  const std::size_t size = message.size();
  write_all(descriptor, {reinterpret_cast<const char*>(&size), sizeof size});
  write_all(descriptor, message);
}

std::optional<std::string_view> message_in(std::string_view bytes) {
  std::size_t size = SIZE_MAX;
  if (bytes.copy(reinterpret_cast<char*>(&size), sizeof size) != sizeof size ||
      bytes.size() - sizeof size != size)
    return std::nullopt;
  return bytes.substr(sizeof size);
}

// Appends what one read gives, and returns what that read did.
ssize_t read_some(int descriptor, std::string& bytes) {
  char buffer[4096];
  const ssize_t size = read(descriptor, buffer, sizeof buffer);
  if (size > 0) bytes.append(buffer, static_cast<std::size_t>(size));
  return size;
}

// Forks, and returns the child's pid or 0. Each side gets its end of a new pipe in `end`.
pid_t fork_with_pipe(int& end) {
  int ends[2];
  if (pipe(ends) != 0) return -1;
  for (const int each : ends) fcntl(each, F_SETFD, FD_CLOEXEC);
  const pid_t child = fork();
  const SavedErrno saved;
  end = ends[child == 0 ? 1 : 0];
  close(ends[child == 0 ? 0 : 1]);
  if (child < 0) close(end);
  return child;
}

void (*at_end_of_child)() = nullptr;

[[noreturn]] void end_child(int status) {
  flush_output();
  at_end_of_child();
  _exit(status);
}

[[noreturn]] void be_the_child(const std::function<std::string()>& work, int descriptor) noexcept {
#ifdef __GLIBC__
  // The destructors of the program's statics could wait for threads that the child does not have.
  on_exit([](int status, void* /*argument*/) { end_child(status); }, nullptr);
#endif
  send_message(descriptor, work());
  end_child(0);
}

// The end of the pipe proves nothing, since the child may have started processes that hold it too.
ChildEnd wait_for(pid_t child, int descriptor, pid_t program, std::chrono::milliseconds limit) {
  const auto start = std::chrono::steady_clock::now();
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  std::string bytes;
  int status = 0;
  bool killed = false;
  for (bool alive = true; alive;) {
    pollfd readable = {descriptor, POLLIN, 0};
    poll(&readable, 1, 5);
    const auto spent =
        std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    if (!killed && (spent >= limit || getppid() != program)) killed = kill(child, SIGKILL) == 0;
    alive = waitpid(child, &status, WNOHANG) == 0;
    ssize_t size = 0;
    while ((size = read_some(descriptor, bytes)) > 0) {
    }
    if (size == 0 && alive) usleep(50);  // At the end of the pipe, poll() does not wait.
  }
  if (const std::optional<std::string_view> answer = message_in(bytes))
    return {ChildEnd::kAnswered, 0, std::string(*answer)};
  if (killed) return {ChildEnd::kKilled};
  return WIFSIGNALED(status) ? ChildEnd{ChildEnd::kSignalled, WTERMSIG(status)}
                             : ChildEnd{ChildEnd::kExited, WEXITSTATUS(status)};
}

// A process between the program and the child waits for the child. So the program may ignore SIGCHLD or reap
// children itself, and the child is still killed if the program is.
[[noreturn]] void be_the_watcher(const std::function<std::string()>& work, std::chrono::milliseconds limit,
                                 pid_t program, int report) noexcept {
  // A test framework's handlers would report the crash as a failure of the test.
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM}) std::signal(signal, SIG_DFL);
  struct sigaction by_default = {};
  struct sigaction programs_own = {};
  sigaction(SIGCHLD, &by_default, &programs_own);
  int descriptor = -1;
  const pid_t child = fork_with_pipe(descriptor);
  if (child == 0) {
    close(report);
    sigaction(SIGCHLD, &programs_own, nullptr);
    be_the_child(work, descriptor);
  }
  const ChildEnd end =
      child > 0 ? wait_for(child, descriptor, program, limit) : ChildEnd{ChildEnd::kNotStarted, errno};
  // The first two bytes say how it ended, since an exit status, a signal and an errno each fit in one.
  send_message(report, std::string{static_cast<char>(end.how), static_cast<char>(end.number)} + end.answer);
  _exit(0);
}

}  // namespace

ChildEnd run_in_child(const std::function<std::string()>& work, void (*at_end)(),
                      std::chrono::milliseconds limit) {
  at_end_of_child = at_end;
  flush_output();  // Else the child would write it too.
  const pid_t program = getpid();
  int descriptor = -1;
  const pid_t watcher = fork_with_pipe(descriptor);
  if (watcher < 0) return {ChildEnd::kNotStarted, errno};
  if (watcher == 0) be_the_watcher(work, limit, program, descriptor);

  std::string bytes;
  for (ssize_t size = 1; !message_in(bytes) && (size > 0 || (size < 0 && errno == EINTR));)
    size = read_some(descriptor, bytes);
  close(descriptor);
  while (waitpid(watcher, nullptr, 0) < 0 && errno == EINTR) {
  }
  const std::optional<std::string_view> report = message_in(bytes);
  if (!report) return {ChildEnd::kSignalled, SIGKILL};
  return {static_cast<ChildEnd::How>((*report)[0]), static_cast<unsigned char>((*report)[1]),
          std::string(report->substr(2))};
}

#else

ChildEnd run_in_child(const std::function<std::string()>& /*work*/, void (* /*at_end*/)(),
                      std::chrono::milliseconds /*limit*/) {
  return {ChildEnd::kNotStarted, ENOSYS};
}

#endif

bool has_leaked() {
#ifdef __ELF__
  return __lsan_do_recoverable_leak_check != nullptr && __lsan_do_recoverable_leak_check() != 0;
#else
  return false;
#endif
}

}  // namespace upshot::internal::v2
