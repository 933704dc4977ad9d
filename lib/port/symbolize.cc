// Names for addresses, frame by frame from the best source there is: libbacktrace for files, lines and
// inlined calls; then Abseil for a name; and always the module and the offset.
#include "port/symbolize.h"

#include <absl/debugging/symbolize.h>
#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "port/attempt.h"

#ifdef UPSHOT_HAVE_LIBBACKTRACE
#include <backtrace.h>
#endif

namespace upshot::internal::v1 {
namespace {

using Frame = StackTrace::Frame;

struct Module {
  std::string path;
  std::uintptr_t bias = 0;
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;

  bool operator==(const Module&) const = default;
};

std::vector<Module> loaded_modules() {
  std::vector<Module> modules;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    const bool added = attempt([&] {
      Module module{.path = info->dlpi_name, .bias = info->dlpi_addr};
      std::error_code ignored;
      if (module.path.empty()) module.path = std::filesystem::read_symlink("/proc/self/exe", ignored);
      for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
        if (segment.p_type != PT_LOAD) continue;
        module.begin = std::min(module.begin, module.bias + segment.p_vaddr);
        module.end = std::max(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
      }
      static_cast<std::vector<Module>*>(list)->push_back(std::move(module));
    });
    return added ? 0 : 1;
  };
  dl_iterate_phdr(add, &modules);
  return modules;
}

#ifdef UPSHOT_HAVE_LIBBACKTRACE

// For Clang's DWARF 5, libbacktrace puts the build directory even before a path that is absolute.
std::string source_path(std::string_view file) {
  const std::size_t joint = file.find("//");
  return std::filesystem::path(file.substr(joint == std::string_view::npos ? 0 : joint + 1))
      .lexically_normal();
}

// Appends the calls at `place`, inlined ones first, with their names still mangled.
void add_debug_frames(const Frame& place, const Module& module, const std::vector<Module>& modules,
                      std::vector<Frame>& frames) {
  // libbacktrace knows only the modules that were loaded when a state was first used, and cannot free a
  // state. So a new one is made only when a trace runs through a module that the last one lacks.
  struct Reader {
    backtrace_state* state = nullptr;
    std::vector<Module> known;
  };
  static auto& reader = *new Reader;  // Never destroyed: traces are read after main too.
  const auto ignore_error = [](void* /*data*/, const char* /*message*/, int /*number*/) {};
  if (std::find(reader.known.begin(), reader.known.end(), module) == reader.known.end()) {
    reader.known = modules;
    reader.state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  }
  if (reader.state == nullptr) return;

  struct Lookup {
    const Frame& place;
    std::vector<Frame>& frames;
    const char* symbol;
  } lookup{place, frames, nullptr};
  const auto on_call = [](void* data, std::uintptr_t /*address*/, const char* file, int line,
                          const char* function) {
    auto& to = *static_cast<Lookup*>(data);
    const bool added = attempt([&] {
      Frame& frame = to.frames.emplace_back(to.place);
      frame.function = function != nullptr ? function : "";
      frame.file = file != nullptr ? source_path(file) : "";
      frame.line = line;
    });
    return added ? 0 : 1;
  };
  const auto on_symbol = [](void* data, std::uintptr_t /*address*/, const char* name,
                            std::uintptr_t /*value*/,
                            std::uintptr_t /*size*/) { static_cast<Lookup*>(data)->symbol = name; };
  const std::size_t before = frames.size();
  const auto address = reinterpret_cast<std::uintptr_t>(place.address);
  backtrace_pcinfo(reader.state, address, on_call, ignore_error, &lookup);
  backtrace_syminfo(reader.state, address, on_symbol, ignore_error, &lookup);
  if (frames.size() == before) frames.push_back(place);
  // Debug information gives a static function its bare name, and the symbol table its full one.
  if (lookup.symbol != nullptr && !frames.back().function.starts_with("_Z"))
    frames.back().function = lookup.symbol;
}

#else

void add_debug_frames(const Frame& /*place*/, const Module& /*module*/,
                      const std::vector<Module>& /*modules*/, std::vector<Frame>& /*frames*/) {}

#endif

// An inline wrapper from Upshot's headers, or one that an unoptimised build gave a frame.
bool is_upshots(const Frame& frame) {
  std::string_view name = frame.function;
  if (name.starts_with("_ZZ")) name.remove_prefix(1);
  name.remove_prefix(std::min(name.size(), name.find_first_not_of("_ZNKRO")));
  return name.starts_with("6upshot") || name.starts_with("upshot::") ||
         frame.file.find("include/upshot/") != std::string::npos;
}

// Reading debug information opens files, where a cancelled thread would unwind out of a noexcept report().
struct NoCancellation {
  NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before); }
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;
  ~NoCancellation() { pthread_setcancelstate(before, nullptr); }
  int before = PTHREAD_CANCEL_ENABLE;
};

}  // namespace

std::vector<Frame> symbolize(std::span<const void* const> addresses) {
  const NoCancellation uninterrupted;
  const std::vector<Module> modules = loaded_modules();
  // libbacktrace's state needs this lock. Abseil has locks of its own, but ThreadSanitizer cannot see those
  // unless Abseil was built with it.
  static auto& mutex = *new std::mutex;
  const std::scoped_lock lock(mutex);
  std::vector<Frame> frames;
  for (const void* const address : addresses) {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    const auto module = std::find_if(modules.begin(), modules.end(), [&](const Module& each) {
      return each.begin <= number && number < each.end;
    });
    Frame place;
    place.address = address;
    const std::size_t before = frames.size();
    if (module != modules.end()) {
      place.module = module->path;
      place.offset = number - module->bias;
      add_debug_frames(place, *module, modules, frames);
    }
    if (frames.size() == before) frames.push_back(place);
    char name[1024];
    if (module != modules.end() && frames.back().function.empty() &&
        absl::Symbolize(address, name, sizeof name)) {
      frames.back().function = name;
    }
  }
  const auto first = std::find_if_not(frames.begin(), frames.end(), is_upshots);
  if (first != frames.end()) frames.erase(frames.begin(), first);
  for (Frame& frame : frames) {
    // A suffix such as ".cold" or ".isra.0" names a piece that the optimiser split off.
    frame.function = frame.function.substr(
        0, frame.function.starts_with("_Z") || frame.function.ends_with(".cold") ? frame.function.find('.')
                                                                                 : std::string::npos);
    if (frame.function.starts_with("_Z")) frame.function = demangle(frame.function);
  }
  return frames;
}

}  // namespace upshot::internal::v1
