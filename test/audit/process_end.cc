// A program whose audited function ends in the way that its argument names. process_end_test.py runs it.
#include <sys/wait.h>
#include <unistd.h>
#include <upshot/testing/audit.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace {

std::string_view scene;
const pid_t kProgram = getpid();

// A child has none of the program's threads, so a destructor that waits for one would hang there.
const struct WaitsForAThread {
  ~WaitsForAThread() {
    if (getpid() != kProgram) pause();
  }
} kLogger;

upshot::Status reserve(std::size_t size) {
  UPSHOT_ENSURE(size < 1'000'000'000);
  return {};
}

bool counts_allocations = false;

void work() {
  if (reserve(1).ok()) return;
  std::cout << "undoing " << getpid() << '\n' << std::flush;        // Only a failed run reaches this line.
  if (scene.ends_with("exit")) std::exit(scene == "exit" ? 0 : 3);  // NOLINT(concurrency-mt-unsafe)
  if (scene.ends_with("abort")) std::abort();
  if (scene.ends_with("hang")) pause();
}

}  // namespace

void* operator new(std::size_t size) {
  if (counts_allocations) reserve(size).ignore();
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

int main(int /*count*/, char** words) {
  using namespace upshot::testing;
  scene = words[1];
  counts_allocations = scene == "allocate";
  if (scene.find("ignoring") != scene.npos) std::signal(SIGCHLD, SIG_IGN);
  if (scene.find("reaping") != scene.npos) std::signal(SIGCHLD, [](int) { waitpid(-1, nullptr, WNOHANG); });
  std::cout << (scene.starts_with("forked") ? fail_each_step_forked(work, std::chrono::minutes(5))
                                            : fail_each_step(work));
}
