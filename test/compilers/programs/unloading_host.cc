// Runs a plugin on two threads, and closes it while the second still lives. It knows nothing of Upshot.
#include <dlfcn.h>
#include <pthread.h>

#include <cstdio>

namespace {

void (*run)();
pthread_barrier_t barrier;

void* second_thread(void* /*unused*/) {
  run();
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);  // The plugin is closed between these two.
  return nullptr;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  void* const plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (plugin == nullptr) return std::fputs(dlerror(), stderr), 1;
  run = reinterpret_cast<void (*)()>(dlsym(plugin, "run"));
  run();

  pthread_t thread;
  pthread_barrier_init(&barrier, nullptr, 2);
  pthread_create(&thread, nullptr, second_thread, nullptr);
  pthread_barrier_wait(&barrier);
  dlclose(plugin);
  pthread_barrier_wait(&barrier);
  pthread_join(thread, nullptr);
  std::puts(dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == nullptr ? "unloaded" : "still loaded");
}
