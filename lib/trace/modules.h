// Lists the loaded modules on Linux, which are the program and its shared libraries, and finds their files.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace upshot::internal::v2 {

// Tells a file from one that has replaced it, and from what it held before it was rewritten.
struct FileVersion {
  std::array<std::int64_t, 4> identity;
  std::uintptr_t size;

  bool operator==(const FileVersion&) const = default;
};

// Returns nothing if the file cannot be opened.
std::optional<FileVersion> version_of(const std::string& path);

// Whether an errno reports a lack of memory or file descriptors, so that trying again later may work.
bool is_shortage(int number);

struct Module {
  std::string name;  // The loader's name for it, which may be relative to an earlier working directory.
  std::string path;
  std::optional<FileVersion> file;  // Empty if the file is gone or could not be opened.
  std::uintptr_t bias = 0;
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;

  bool overlaps(std::uintptr_t from, std::uintptr_t to) const { return begin < to && from < end; }
  bool operator==(const Module&) const = default;
};

struct Modules {
  std::span<const Module> all;  // The program is the first.
  // The modules that were certainly loaded when the trace was captured. A newer module may occupy the
  // addresses of one that has been unloaded since.
  std::span<const Module> old_enough;
};

// `loads` is what loads_so_far() returned when the trace was captured. The result is valid while the caller
// holds Lock::kSymbols.
Modules loaded_modules(std::uint32_t loads);

}  // namespace upshot::internal::v2
