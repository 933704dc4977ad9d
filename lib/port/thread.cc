#include "port/thread.h"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <atomic>

#ifdef __ELF__
extern "C" __attribute__((weak, visibility("default"))) void __asan_init();  // NOLINT
#elif defined(__APPLE__)
#include <dlfcn.h>
#endif

namespace upshot::internal::v2 {

#ifdef _WIN32

// MinGW frees a thread's thread_local variables before any function that could be registered here runs, so
// that function could not touch one.
bool at_thread_exit(void (* /*clean_up*/)(void*), void* /*data*/) noexcept { return false; }

#else

namespace {

// This uses a pthread key, because the destructor of a thread_local cannot be registered safely while a
// thread is ending.
pthread_key_t exit_key;
constinit std::atomic<bool> exit_key_is_live = false;
constinit std::atomic<void (*)(void*)> exit_function = nullptr;

// exit() does not run the key's destructor, so the function is called here. The key is then deleted, because
// after dlclose its destructor would jump into unloaded code.
__attribute__((destructor)) void on_unload() {
  if (!exit_key_is_live.exchange(false)) return;
  if (void* const data = pthread_getspecific(exit_key)) exit_function.load()(data);
  pthread_key_delete(exit_key);
}

}  // namespace

bool at_thread_exit(void (*clean_up)(void*), void* data) noexcept {
  exit_function = clean_up;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { exit_key_is_live = pthread_key_create(&exit_key, exit_function) == 0; });
  return exit_key_is_live && pthread_setspecific(exit_key, data) == 0;
}

#endif

bool is_address_sanitized() noexcept {
#ifdef __ELF__
  return &__asan_init != nullptr;
#elif defined(__APPLE__)
  return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;
#else
  return false;
#endif
}

}  // namespace upshot::internal::v2
