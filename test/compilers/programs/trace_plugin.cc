#include <upshot/exception.h>

namespace plugin {

[[gnu::noinline]] void fail() {
  upshot::throw_error(upshot::Internal("in the plugin"));  // line: plugin
}

}  // namespace plugin

extern "C" [[gnu::visibility("default")]] void enter_plugin() { plugin::fail(); }
