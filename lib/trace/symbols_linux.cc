// Looks up each frame in the best source available. libbacktrace gives files, lines and inlined calls. If it
// has no name, Abseil is asked for one. The module and the offset need neither library.
//
// Both libraries open files by name and cache what they find. So neither is asked about a module whose file
// has changed since it was loaded, or about a module that it could mistake for an earlier one.
#ifdef __linux__

#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <unordered_map>

#include "port/attempt.h"
#include "port/lock.h"
#include "trace/loader.h"
#include "trace/modules.h"
#include "trace/symbols.h"

#ifdef UPSHOT_HAVE_ABSEIL
#include <absl/debugging/symbolize.h>
#endif
#ifdef UPSHOT_HAVE_LIBBACKTRACE
#include <backtrace.h>
#endif

namespace upshot::internal::v2 {
namespace {

using Frame = StackTrace::Frame;

#ifdef UPSHOT_HAVE_LIBBACKTRACE

// For Clang's DWARF 5, libbacktrace puts the build directory even before a path that is absolute. That looks
// just like a path with a doubled slash, so only the files themselves can tell which it is.
std::string source_path(std::string_view file) {
  const auto exists = [](std::string_view path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  };
  const std::size_t joint = file.find("//");
  if (joint != std::string_view::npos && !exists(file)) {
    if (!exists(file.substr(joint + 1))) return std::string(file);
    file.remove_prefix(joint + 1);
  }
  return std::filesystem::path(file).lexically_normal();
}

// libbacktrace reads all modules when a backtrace_state is first used, and cannot free a state. So a new
// state is made only when a frame lies in a module that the current state has not read.
class DebugReader {
 public:
  // Appends the calls at `place`, or nothing.
  void add_frames(const Frame& place, const Module& module, std::span<const Module> modules,
                  std::vector<Frame>& frames) {
    if (std::ranges::find(known_, module) == known_.end() && module.file && version_of(module.name))
      start(modules);
    if (std::ranges::find(known_, module) == known_.end() || !is_read_rightly(module)) return;

    const auto address = reinterpret_cast<std::uintptr_t>(place.address);
    std::vector<Frame> calls = calls_at(address, place);
    const Symbol symbol = symbol_at(address);
    Frame& outermost = calls.back();
    if (outermost.function.empty() && !is_in_own_file(outermost, symbol)) outermost = place;
    // Debug information gives a static function its bare name, and the symbol table its full one.
    if (!symbol.name.empty() && !outermost.function.starts_with("_Z")) outermost.function = symbol.name;
    frames.insert(frames.end(), calls.begin(), calls.end());
  }

 private:
  struct Symbol {
    std::string_view name;
    std::uintptr_t address = 0;
  };

  static void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

  void start(std::span<const Module> modules) {
    known_.clear();
    misread_.clear();
    program_ = modules[0].name;
    state_ = backtrace_create_state(program_.c_str(), 0, ignore_error, nullptr);
    if (state_ == nullptr) return;
    bool met_shortage = false;
    backtrace_syminfo(
        state_, 0, [](void*, std::uintptr_t, const char*, std::uintptr_t, std::uintptr_t) {},
        [](void* met, const char*, int number) { *static_cast<bool*>(met) |= is_shortage(number); },
        &met_shortage);
    if (met_shortage) return;
    for (const Module& module : modules) {
      // If the module's file was replaced, libbacktrace reads the new file as if it were the module. A larger
      // file also spoils the answers for the modules at the next addresses.
      const std::optional<FileVersion> read = version_of(module.name);
      if (read && read != module.file) misread_.emplace_back(module.begin, module.begin + read->size);
    }
    known_.assign(modules.begin(), modules.end());
  }

  bool is_read_rightly(const Module& module) const {
    return std::ranges::none_of(misread_,
                                [&](const auto& at) { return module.overlaps(at.first, at.second); });
  }

  std::vector<Frame> calls_at(std::uintptr_t address, const Frame& place) const {
    std::pair<std::vector<Frame>, const Frame&> lookup({}, place);
    const auto on_call = [](void* data, std::uintptr_t, const char* file, int line, const char* function) {
      auto& to = *static_cast<decltype(lookup)*>(data);
      const bool added = attempt([&] {
        Frame& frame = to.first.emplace_back(to.second);
        frame.function = function != nullptr ? function : "";
        frame.file = file != nullptr && line != 0 ? source_path(file) : "";
        frame.line = line;
      });
      return added ? 0 : 1;
    };
    backtrace_pcinfo(state_, address, on_call, ignore_error, &lookup);
    if (lookup.first.empty()) lookup.first.push_back(place);
    return std::move(lookup.first);
  }

  Symbol symbol_at(std::uintptr_t address) const {
    const auto on_symbol = [](void* data, std::uintptr_t, const char* name, std::uintptr_t value,
                              std::uintptr_t) {
      if (name != nullptr) *static_cast<Symbol*>(data) = {name, value};
    };
    Symbol symbol;
    backtrace_syminfo(state_, address, on_symbol, ignore_error, &symbol);
    return symbol;
  }

  // Split DWARF gives lines but no functions, so a line may belong to a call that was inlined. The line is
  // trusted only if it is in the file where the function begins.
  bool is_in_own_file(const Frame& frame, const Symbol& symbol) const {
    if (symbol.name.empty()) return true;
    return !symbol.name.ends_with(".cold") && frame.file.find("include/upshot/") == std::string::npos &&
           calls_at(symbol.address, {}).back().file == frame.file;
  }

  backtrace_state* state_ = nullptr;
  std::string program_;
  std::vector<Module> known_;
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> misread_;
};

#else

struct DebugReader {
  void add_frames(const Frame&, const Module&, std::span<const Module>, std::vector<Frame>&) {}
};

#endif

#ifdef UPSHOT_HAVE_ABSEIL

class NameReader {
 public:
  std::string name_at(const void* address, const Module& module, std::span<const Module> modules) {
    // Abseil keeps files open and seeks in them, so processes that share those files would disturb each
    // other.
    if (is_forked_child() || !module.file) return "";
    for (const Module& loaded : modules) {
      if (loaded.file && std::ranges::find(seen_, loaded) == seen_.end()) seen_.push_back(loaded);
    }
    const auto was_there = [&](const Module& old) {
      return old.overlaps(module.begin, module.end) && old != module;
    };
    if (std::ranges::any_of(seen_, was_there)) return "";
    if (const auto known = names_.find(address); known != names_.end()) return known->second;
    if (version_of(module.name.starts_with('/') ? module.name : module.path) != module.file) return "";
    char name[1024];
    errno = 0;
    if (!absl::Symbolize(address, name, sizeof name)) name[0] = 0;
    if (!is_shortage(errno)) names_.emplace(address, name);
    return name;
  }

 private:
  std::vector<Module> seen_;                            // Every module that Abseil may have cached.
  std::unordered_map<const void*, std::string> names_;  // Abseil does not remember that it found no name.
};

#else

struct NameReader {
  std::string name_at(const void*, const Module&, std::span<const Module>) { return ""; }
};

#endif

// Reading debug information opens files, where a cancelled thread would unwind out of a noexcept report().
struct NoCancellation {
  NoCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before); }
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;
  ~NoCancellation() { pthread_setcancelstate(before, nullptr); }
  int before = PTHREAD_CANCEL_ENABLE;
};

}  // namespace

std::vector<Frame> look_up(std::span<const void* const> addresses, std::uint32_t loads) {
  const NoCancellation uninterrupted;
  const Lock lock(Lock::kSymbols);
  struct Readers {
    DebugReader debug;
    NameReader names;
  };
  static constinit Readers* readers = nullptr;  // Never destroyed: traces are read after main too.
  if (readers == nullptr) readers = new Readers;

  const Modules modules = loaded_modules(loads);
  std::vector<Frame> frames;
  for (const void* const address : addresses) {
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    const auto module = std::ranges::find_if(
        modules.old_enough, [&](const Module& each) { return each.overlaps(number, number + 1); });
    Frame place;
    place.address = address;
    if (module == modules.old_enough.end()) {
      frames.push_back(place);
      continue;
    }
    place.module = module->path;
    place.offset = number - module->bias;
    const std::size_t before = frames.size();
    readers->debug.add_frames(place, *module, modules.all, frames);
    if (frames.size() == before) frames.push_back(place);
    std::string& name = frames.back().function;
    if (name.empty()) name = readers->names.name_at(address, *module, modules.all);
  }
  return frames;
}

}  // namespace upshot::internal::v2

#endif
