#ifdef __linux__

#include "trace/modules.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

#include "port/attempt.h"
#include "trace/loader.h"

namespace upshot::internal::v2 {
namespace {

constexpr const char* kOwnProgram = "/proc/self/exe";

struct Listing {
  std::vector<Module> modules;
  unsigned long long loads = 0;
  unsigned long long unloads = 0;
  bool complete = false;  // False if memory or file descriptors ran out while it was being made.
};

Listing ask_the_loader() {
  Listing listing;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
    auto& to = *static_cast<Listing*>(data);
    to.loads = info->dlpi_adds;
    to.unloads = info->dlpi_subs;
    const bool added = attempt([&] {
      Module module{.name = info->dlpi_name, .path = info->dlpi_name, .file = {}, .bias = info->dlpi_addr};
      for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
        if (segment.p_type != PT_LOAD) continue;
        module.begin = std::min<std::uintptr_t>(module.begin, module.bias + segment.p_vaddr);
        module.end = std::max<std::uintptr_t>(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
      }
      to.modules.push_back(std::move(module));
    });
    return added ? 0 : 1;
  };
  listing.complete = dl_iterate_phdr(add, &listing) == 0;
  note_loader_answered();
  return listing;
}

// Returns the kernel's path for the file of each module, or nothing if memory or file descriptors ran out.
// Such a path stays right after a change of directory, and ends in " (deleted)" once the file is replaced.
std::optional<std::vector<std::string>> mapped_paths(std::span<const Module> modules) {
  std::vector<std::string> paths(modules.size());
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> maps(std::fopen("/proc/self/maps", "re"));
  if (maps == nullptr) return is_shortage(errno) ? std::nullopt : std::optional(paths);
  std::string line(std::size_t{2} * PATH_MAX, 0);
  while (std::fgets(line.data(), static_cast<int>(line.size()), maps.get()) != nullptr) {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    int path_at = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %*s %*s %*s %*s %n", &begin, &end, &path_at);
    const std::string_view path = line.c_str() + path_at;
    for (std::size_t i = 0; i < modules.size() && path.starts_with('/'); ++i) {
      if (begin <= modules[i].begin && modules[i].begin < end) paths[i] = path.substr(0, path.size() - 1);
    }
  }
  return paths;
}

void find_files(Listing& listing) {
  const auto paths = mapped_paths(listing.modules);
  listing.complete &= paths.has_value();
  for (std::size_t i = 0; i < listing.modules.size(); ++i) {
    Module& module = listing.modules[i];
    std::string mapped = paths ? (*paths)[i] : "";
    // musl names a static program /proc/self/exe, which tells the reader of a log nothing.
    if ((!module.path.starts_with('/') || module.path == kOwnProgram) && !mapped.empty())
      module.path = mapped;
    if (i == 0) {
      // /proc/self/exe opens the program even if its file was replaced. But if the program was started
      // through the loader, as in `ld.so ./program`, that link leads to the loader.
      std::error_code ignored;
      const std::string linked = std::filesystem::read_symlink(kOwnProgram, ignored);
      if (mapped.empty() && getauxval(AT_BASE) != 0) module.path = linked;
      module.name = module.path == linked ? kOwnProgram : module.path;
      if (!mapped.empty()) mapped = module.name;
    }
    if (mapped.empty()) continue;
    module.file = version_of(mapped);
    if (!module.file && is_shortage(errno)) listing.complete = false;
  }
}

// Until something is unloaded, a module that was seen before is the same one, even if its file has gone.
void keep_known_files(Listing& listing, const Listing& before) {
  if (listing.unloads != before.unloads) return;
  for (Module& module : listing.modules) {
    const auto known = std::ranges::find(before.modules, module.begin, &Module::begin);
    if (known != before.modules.end() && known->file) module = *known;
  }
}

// The loader lists modules oldest first, so those loaded since a capture are among the last.
std::size_t count_old_enough(const Listing& listing, std::uint32_t loads) {
  std::size_t count = listing.modules.size();
  if (listing.unloads == 0) return count;
  const auto holds = [](const Module& module, std::uintptr_t place) {
    return module.overlaps(place, place + 1);
  };
  for (auto since = static_cast<std::uint32_t>(listing.loads) - loads; since > 0 && count > 1;
       --since, --count) {
    const Module& last = listing.modules[count - 1];
    if (holds(last, getauxval(AT_BASE)) || holds(last, reinterpret_cast<std::uintptr_t>(&loads_so_far)))
      break;
  }
  return count;
}

}  // namespace

bool is_shortage(int number) { return number == EMFILE || number == ENFILE || number == ENOMEM; }

std::optional<FileVersion> version_of(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct stat file = {};
  fstat(descriptor, &file);
  close(descriptor);
  return FileVersion{{static_cast<std::int64_t>(file.st_dev), static_cast<std::int64_t>(file.st_ino),
                      file.st_mtim.tv_sec, file.st_mtim.tv_nsec},
                     static_cast<std::uintptr_t>(file.st_size)};
}

Modules loaded_modules(std::uint32_t loads) {
  static constinit Listing* kept = nullptr;  // Never destroyed: traces are read after main too.
  if (kept == nullptr) kept = new Listing;
  Listing listing = ask_the_loader();
  if (!kept->complete || listing.loads != kept->loads || listing.unloads != kept->unloads) {
    find_files(listing);
    keep_known_files(listing, *kept);
    *kept = std::move(listing);
  }
  return {kept->modules, std::span(kept->modules).first(count_old_enough(*kept, loads))};
}

}  // namespace upshot::internal::v2

#endif
