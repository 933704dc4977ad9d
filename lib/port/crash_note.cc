#include "port/crash_note.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <utility>

#include "port/win32.h"
#include "upshot/internal/attributes.h"

#if UPSHOT_INTERNAL_HAS_FORK
#include <unistd.h>
#endif

namespace upshot::internal::v2 {
namespace {

constinit std::atomic<const char*> crash_words = nullptr;

constexpr int kNotedSignals[] = {SIGABRT, SIGSEGV};

#if UPSHOT_INTERNAL_HAS_FORK

struct sigaction actions_before[std::size(kNotedSignals)];

void stop_noting() {
  for (std::size_t i = 0; i < std::size(kNotedSignals); ++i)
    sigaction(kNotedSignals[i], &actions_before[i], nullptr);
}

// Prints the note, and passes the signal on to the previous handler. A real bad access needs no raise(): it
// faults again when this function returns, so that handler also gets the bad address.
void say_crash_words(int signal, siginfo_t* info, void* /*context*/) {
  const char* const words = CrashNote::take();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, words, std::strlen(words));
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

CrashNote::CrashNote(std::string words) : words_(std::move(words)) {
  crash_words = words_.c_str();
  start_noting();
}

CrashNote::~CrashNote() {
  stop_noting();
  crash_words = nullptr;
}

void CrashNote::watch_exit() noexcept {
  std::atexit([] {
    const char* const words = take();
    if (*words == 0) return;
    std::fprintf(stderr, "upshot: the program called exit().\n%s", words);
    std::fflush(nullptr);
    std::_Exit(1);
  });
}

void stop_in_debugger() noexcept {
#if UPSHOT_INTERNAL_HAS_FORK
  // A debugger sees even a signal that is ignored.
  struct sigaction ignore = {};
  struct sigaction before = {};
  ignore.sa_handler = SIG_IGN;
  sigaction(SIGTRAP, &ignore, &before);
  std::raise(SIGTRAP);
  sigaction(SIGTRAP, &before, nullptr);
#elif defined(_WIN32)
  if (IsDebuggerPresent() != 0) DebugBreak();
#endif
}

const char* CrashNote::take() noexcept {
  const char* const words = crash_words.exchange(nullptr);
  return words != nullptr ? words : "";
}

}  // namespace upshot::internal::v2
