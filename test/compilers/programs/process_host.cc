// Does what its arguments say, in order, to put stack traces through what a long-lived process does.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <upshot/exception.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <semaphore>
#include <thread>

#line 1000
[[gnu::noinline]] static void in_host(upshot::StackTrace* out) { *out = upshot::StackTrace::capture(); }

namespace {

upshot::StackTrace trace;
void* plugin = nullptr;
std::vector<int> hoard;

void print_first_frame() {
  const upshot::StackTrace::Frame frame = trace.frames().at(0);
  std::puts(upshot::format("%s|%d|%s", frame.function, frame.line, frame.module).c_str());
}

void leave_descriptors(int count) {
  const rlimit few{64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  for (int descriptor = 0; (descriptor = open("/dev/null", O_RDONLY)) >= 0;) hoard.push_back(descriptor);
  for (; count > 0; --count, hoard.pop_back()) close(hoard.back());
}

// Returns how many of the children hung or had no trace.
int fork_beside_a_reader() {
  std::atomic<bool> stop = false;
  std::thread reader([&] {
    while (!stop) upshot::StackTrace::capture().frames();
  });
  for (int i = 0; i < 30; ++i) {
    usleep(500);
    if (fork() != 0) continue;
    alarm(60);
    _exit(upshot::StackTrace::capture().frames().empty() ? 1 : 0);
  }
  stop = true;
  reader.join();
  int failed = 0;
  for (int outcome = 0; wait(&outcome) > 0;) failed += outcome != 0 ? 1 : 0;
  return failed;
}

// Returns how a child ended that threw and caught an error, while a thread of its parent held the loader's
// lock.
int fork_inside_the_loader() {
  static std::binary_semaphore entered(0);
  static std::binary_semaphore may_leave(0);
  const auto stay = [](dl_phdr_info*, std::size_t, void*) {
    return entered.release(), may_leave.acquire(), 1;
  };
  std::thread lister([&] { dl_iterate_phdr(stay, nullptr); });
  entered.acquire();
  if (fork() == 0) {
    alarm(20);
    const upshot::Status caught = upshot::catching([] { upshot::throw_error(upshot::NotFound("x")); });
    _exit(caught.stack_trace().empty() ? 1 : 0);
  }
  int outcome = 0;
  wait(&outcome);
  may_leave.release();
  lister.join();
  return outcome;
}

void perform(std::string_view step, const std::string& argument) {
  namespace fs = std::filesystem;
  if (step == "host") in_host(&trace);
  if (step == "load") plugin = dlopen(argument.c_str(), RTLD_NOW);
  if (step == "plugin")
    reinterpret_cast<void (*)(upshot::StackTrace*)>(dlsym(plugin, "enter_plugin"))(&trace);
  if (step == "unload") dlclose(plugin);
  if (step == "print") print_first_frame();
  if (step == "replace") fs::rename("new/plugin.so", argument);
  if (step == "rewrite") fs::copy_file("new/plugin.so", argument, fs::copy_options::overwrite_existing);
  if (step == "chdir") fs::current_path(argument);
  if (step == "hoard") leave_descriptors(std::stoi(argument));
  if (step == "fork") std::printf("%d failed\n", fork_beside_a_reader());
  if (step == "fork_in_loader") std::printf("%d\n", fork_inside_the_loader());
  for (; step == "release" && !hoard.empty(); hoard.pop_back()) close(hoard.back());
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string_view word : std::vector<std::string_view>(argv + 1, argv + argc)) {
    const std::size_t colon = word.find(':');
    perform(word.substr(0, colon), std::string(word.substr(colon + 1)));
  }
}
