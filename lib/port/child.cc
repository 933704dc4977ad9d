#include "port/child.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "upshot/internal/attributes.h"

#if UPSHOT_INTERNAL_HAS_FORK
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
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

}  // namespace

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

}  // namespace upshot::internal::v2
