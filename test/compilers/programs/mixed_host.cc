#include <dlfcn.h>

#include <cstdio>

#include "mixed.h"

namespace {

upshot::Result<upshot::Location> use(const char* path, upshot::Status& kept) {
  void* const library = dlopen(path, RTLD_NOW);
  UPSHOT_ENSURE_NOT_NULL(library, upshot::NotFound("%s", dlerror()));
  const acme::Plugin& plugin = *reinterpret_cast<const acme::Plugin* (*)()>(dlsym(library, "plugin"))();

  const auto text = [](const acme::Unnamed& e) { return e.text; };
  UPSHOT_ENSURE_EQ(upshot::match(
                       plugin.fail(), [](int) { return ""; }, text, [](const upshot::Status&) { return ""; }),
                   "plugin");
  UPSHOT_ENSURE(plugin.fail_plainly(5) == acme::Named{5} && plugin.fail_with_text() == acme::Unnamed{"text"});
  UPSHOT_ENSURE_EQ(plugin.read(acme::Unnamed{"host"}), "host");
  UPSHOT_ENSURE_EQ(plugin.read(Private{}), "none");
  UPSHOT_ENSURE_EQ(plugin.read(plugin.fail_privately()), "private");
  UPSHOT_ENSURE(!plugin.fail_privately().is<Private>());
  UPSHOT_ENSURE_NE(plugin.fail_privately(), upshot::Status(Private{}));

  kept = plugin.fail().status().with_stack_trace().detached();
  const upshot::Location origin = plugin.fail().status().detached().origin();
  dlclose(library);
  UPSHOT_ENSURE(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr,
                upshot::Internal("the plugin is still loaded"));
  return origin;
}

}  // namespace

int main(int /*argc*/, char** argv) {
  upshot::Status kept;
  const upshot::Location origin = *use(argv[1], kept);
  std::printf("%s\n%d %s\n%s", kept.to_string().c_str(), kept.as<acme::Named>()->number, origin.file(),
              kept.report().c_str());
}
