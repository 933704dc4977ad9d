#pragma once

#include <string>

#include "upshot/internal/attributes.h"

#if !UPSHOT_INTERNAL_HAS_FORK

// Tests that use this are tagged [fork], and left out here.
template <class F>
std::string last_words(F /*f*/) {
  return "[no fork]";
}

#else

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

// Runs f in a child process. Returns what it wrote to stderr if it aborted, and else says what it did.
template <class F>
std::string last_words(F f) {
  int ends[2];
  if (pipe(ends) != 0) return "[no pipe]";
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGABRT, SIG_DFL);
    dup2(ends[1], STDERR_FILENO);
    f();
    _exit(0);
  }
  close(ends[1]);
  std::string words;
  char buffer[4096];
  for (ssize_t size = 0; (size = read(ends[0], buffer, sizeof buffer)) > 0;)
    words.append(buffer, static_cast<std::size_t>(size));
  close(ends[0]);
  words = words.substr(0, words.find("qemu: uncaught target signal"));
  int outcome = 0;
  waitpid(child, &outcome, 0);
  return WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGABRT ? words : "[did not abort]";
}

#endif
