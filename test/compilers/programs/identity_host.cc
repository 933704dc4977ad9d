// Opens the plugins that it is given, each in a scope of its own, and has each read the errors of each.
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  for (int maker = 1; maker < argc; ++maker) {
    for (int reader = 1; reader < argc; ++reader) {
      void* const from = dlopen(argv[maker], RTLD_NOW | RTLD_LOCAL);
      void* const to = dlopen(argv[reader], RTLD_NOW | RTLD_LOCAL);
      if (from == nullptr || to == nullptr) return std::fputs(dlerror(), stderr), 1;
      std::puts("#");
      reinterpret_cast<void (*)(const void*)>(dlsym(to, "read_all"))(dlsym(from, "all_cases"));
    }
  }
}
