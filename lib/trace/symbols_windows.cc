// Names and lines come from DbgHelp, which reads PDB files, and under Wine DWARF 4 too.
#ifdef _WIN32

#include "port/win32.h"
// dbghelp.h needs windows.h first.
#include <dbghelp.h>

#include <filesystem>
#include <utility>

#include "port/lock.h"
#include "trace/symbols.h"

#if defined(__MINGW64_VERSION_MAJOR) && __MINGW64_VERSION_MAJOR < 11
// Older MinGW has this function in its import library, but not in its header.
extern "C" DWORD WINAPI SymAddrIncludeInlineTrace(HANDLE, DWORD64);
#endif

namespace upshot::internal::v2 {
namespace {

using Frame = StackTrace::Frame;

std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

// DbgHelp keeps a session for each handle, so with a handle of our own we leave the program's alone.
HANDLE session() {
  static constinit HANDLE handle = nullptr;
  if (handle != nullptr) return handle;
  HANDLE self = GetCurrentProcess();
  if (DuplicateHandle(self, self, self, &handle, 0, FALSE, DUPLICATE_SAME_ACCESS) &&
      !SymInitialize(handle, nullptr, FALSE)) {
    CloseHandle(std::exchange(handle, nullptr));
  }
  return handle;
}

// Makes DbgHelp read the module's file, unless it already has. Returns whether the file that DbgHelp read is
// the same build as the loaded module.
bool read_module(DWORD64 address, HMODULE module, const std::wstring& path, IMAGEHLP_MODULE64& known) {
  const auto base = reinterpret_cast<DWORD64>(module);
  const auto& header = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
      base + static_cast<DWORD64>(reinterpret_cast<const IMAGE_DOS_HEADER*>(module)->e_lfanew));
  known.SizeOfStruct = sizeof known;
  const auto is_known = [&] {
    return SymGetModuleInfo64(session(), address, &known) && known.BaseOfImage == base &&
           known.TimeDateStamp == header.FileHeader.TimeDateStamp &&
           known.CheckSum == header.OptionalHeader.CheckSum;
  };
  if (is_known()) return true;
  if (known.BaseOfImage != 0) SymUnloadModule64(session(), known.BaseOfImage);
  SymLoadModuleExW(session(), nullptr, path.c_str(), nullptr, base, 0, nullptr, 0);
  return is_known();
}

// Without debug information, DbgHelp gives the nearest name that it has, which may be another function's.
bool covers(const SYMBOL_INFO& symbol, DWORD64 address) {
  constexpr ULONG kFunction = 5;  // SymTagFunction, which MinGW does not declare.
  if (symbol.Tag == kFunction) return true;
#ifdef _WIN64
  DWORD64 base = 0;
  const auto* const function = RtlLookupFunctionEntry(address, &base, nullptr);
  return function != nullptr && base + function->BeginAddress == symbol.Address;
#else
  return symbol.Address == address;
#endif
}

void add_name_and_line(Frame& frame, bool from_pdb) {
  const auto address = reinterpret_cast<DWORD64>(frame.address);
  SYMBOL_INFO_PACKAGE room = {};
  room.si.SizeOfStruct = sizeof room.si;
  room.si.MaxNameLen = MAX_SYM_NAME;
  if (DWORD64 distance = 0;
      !SymFromAddr(session(), address, &distance, &room.si) || !covers(room.si, address))
    return;
  frame.function = room.si.Name;
  // Inside a call that was inlined, Wine's reader of DWARF gives the line of some earlier statement.
  if (!from_pdb && SymAddrIncludeInlineTrace(session(), address) != 0) return;
  IMAGEHLP_LINEW64 line = {};
  line.SizeOfStruct = sizeof line;
  if (DWORD distance = 0; SymGetLineFromAddrW64(session(), address, &distance, &line)) {
    frame.file = utf8_of(std::filesystem::path(line.FileName).lexically_normal().generic_wstring());
    frame.line = static_cast<int>(line.LineNumber);
  }
}

Frame frame_at(const void* pointer) {
  Frame frame;
  frame.address = pointer;
  HMODULE module = nullptr;
  if (!GetModuleHandleExW(
          GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
          static_cast<LPCWSTR>(pointer), &module)) {
    return frame;
  }
  std::wstring path(32768, 0);
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  frame.module = utf8_of(path);
  frame.offset = reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(module);

  const Lock lock(Lock::kSymbols);  // No function of DbgHelp is thread-safe.
  SymSetOptions(SymGetOptions() | SYMOPT_LOAD_LINES);
  IMAGEHLP_MODULE64 known = {};
  if (session() != nullptr && read_module(reinterpret_cast<DWORD64>(pointer), module, path, known)) {
    add_name_and_line(frame, known.LoadedPdbName[0] != 0);
  }
  return frame;
}

}  // namespace

std::vector<Frame> look_up(std::span<const void* const> addresses, std::uint32_t /*loads*/) {
  std::vector<Frame> frames;
  for (const void* const address : addresses) frames.push_back(frame_at(address));
  return frames;
}

}  // namespace upshot::internal::v2

#endif
