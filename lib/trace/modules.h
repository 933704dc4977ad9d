// On Linux, the program and the shared libraries that are loaded, and the files that they came from.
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

// Nothing if the file cannot be opened now.
std::optional<FileVersion> version_of(const std::string& path);

// Whether an errno says that trying again later may work.
bool is_shortage(int number);

struct Module {
  std::string name;  // The loader's, which may be relative to an earlier working directory.
  std::string path;
  std::optional<FileVersion> file;  // Nothing if it has gone, or could not be opened.
  std::uintptr_t bias = 0;
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;

  bool overlaps(std::uintptr_t from, std::uintptr_t to) const { return begin < to && from < end; }
  bool operator==(const Module&) const = default;
};

struct Modules {
  std::span<const Module> all;  // The program is the first.
  // Those that were surely there when the trace was captured. Another may lie where an unloaded one was.
  std::span<const Module> old_enough;
};

// `loads` is what loads_so_far() gave then. The result lasts while the caller holds Lock::kSymbols.
Modules loaded_modules(std::uint32_t loads);

}  // namespace upshot::internal::v2
