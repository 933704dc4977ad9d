// What only Windows has. Elsewhere this file is empty.
#ifdef _WIN32

#include <winsock2.h>
// It must come first.
#include <malloc.h>
#include <windows.h>

#include <filesystem>

#include "support.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

namespace {

upshot::Status from_windows(unsigned long number) {
  return upshot::from_error_code({static_cast<int>(number), std::system_category()});
}

std::size_t blocks_in_use() {
  std::size_t count = 0;
  for (_HEAPINFO block = {}; _heapwalk(&block) == _HEAPOK;) count += block._useflag == _USEDENTRY ? 1 : 0;
  return count;
}

}  // namespace

TEST_CASE("Win32 and Winsock errors have the code of their meaning") {
  using enum upshot::Code;
  CHECK(from_windows(ERROR_FILE_NOT_FOUND).code() == NotFound);
  CHECK(from_windows(ERROR_ACCESS_DENIED).code() == PermissionDenied);
  CHECK(from_windows(ERROR_DISK_FULL).code() == ResourceExhausted);
  CHECK(from_windows(ERROR_OPERATION_ABORTED).code() == Cancelled);
  CHECK(from_windows(ERROR_TIMEOUT).code() == ExecutionTimeout);
  CHECK(from_windows(WSAETIMEDOUT).code() == ExecutionTimeout);
  CHECK(from_windows(WSAECONNREFUSED).code() == Unavailable);
  CHECK(from_windows(WSAEADDRINUSE).code() == upshot::from_errno(EADDRINUSE, "x").code());
  // As an errno, its number would be EINVAL.
  CHECK(from_windows(ERROR_BAD_COMMAND).code() == Unknown);
}

TEST_CASE("a failed Windows call keeps its code and its number") {
  CreateFileW(L"no such file", GENERIC_READ, 0, nullptr, OPEN_EXISTING, 0, nullptr);
  const upshot::Status missing = from_windows(GetLastError());
  CHECK(missing.code() == upshot::Code::NotFound);
  CHECK(upshot::to_error_code(missing) == std::error_code(ERROR_FILE_NOT_FOUND, std::system_category()));

  WSADATA library;
  REQUIRE(WSAStartup(MAKEWORD(2, 2), &library) == 0);
  const SOCKET unconnected = socket(AF_INET, SOCK_STREAM, 0);
  char letter = 0;
  recv(unconnected, &letter, 1, 0);
  CHECK(from_windows(GetLastError()).code() == upshot::Code::PreconditionNotMet);
  closesocket(unconnected);
}

TEST_CASE("a Windows error is not sent as an errno") {
  const upshot::PortableError sent = upshot::to_portable(from_windows(ERROR_ACCESS_DENIED));
  CHECK(*sent.details.at(0).find("value") == "5");
  CHECK(*sent.details.at(0).find("category") == "3");
}

TEST_CASE("a thread that made errors leaves no memory behind") {
  const auto run_threads = [](int count) {
    const auto work = [](void* /*argument*/) WINAPI -> DWORD {
      return upshot::NotFound("a").context("b").message() == "b: a" ? 0 : 1;
    };
    while (count-- > 0) {
      HANDLE thread = CreateThread(nullptr, 0, work, nullptr, 0, nullptr);
      WaitForSingleObject(thread, INFINITE);
      CloseHandle(thread);
    }
    return blocks_in_use();
  };
  const std::size_t before = run_threads(2);
  REQUIRE(before > 0);
  CHECK(run_threads(100) < before + 10);
}

#endif
