// Audits each kind of file call, and checks what a failed one does. file_calls_test.py builds this in several
// ways, and runs it in an empty folder.
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <upshot/testing/audit_io.h>
#include <upshot/tool.h>

#include <fstream>
#include <iostream>
#include <memory>
#include <set>
#include <tuple>

namespace {

using upshot::Status;
using upshot::testing::Audit;
using upshot::testing::Fate;
using namespace std::chrono_literals;

// The compiler cannot know these, so a fortified build calls the checking forms.
volatile std::size_t four = 4;
volatile int read_only = O_RDONLY;

// A failed call must have set errno to EIO. Nothing is released after a failure, since the run has its own
// process.
#define MUST(succeeds) \
  if (!(succeeds)) return errno == EIO ? upshot::External(#succeeds) : (std::abort(), Status())

Status every_call() {
  char bytes[8] = "data";
  iovec piece{bytes, 4};
  struct stat about = {};
  struct flock whole = {};
  MUST(mkdir("work", 0700) == 0);
  const int file = open("work/a", O_RDWR | O_CREAT, 0600);
  MUST(file >= 0);
  MUST(write(file, bytes, four) == 4 && pwrite(file, bytes, four, 4) == 4 && writev(file, &piece, 1) == 4);
  MUST(pwritev(file, &piece, 1, 0) == 4 && fsync(file) == 0 && fdatasync(file) == 0 &&
       ftruncate(file, 64) == 0);
  MUST(read(file, bytes, four) == 4 && pread(file, bytes, four, 0) == 4 && readv(file, &piece, 1) == 4);
  MUST(preadv(file, &piece, 1, 0) == 4 && flock(file, LOCK_EX) == 0 && fcntl(file, F_SETLK, &whole) == 0);
  void* const mapped = mmap(nullptr, 4, PROT_READ, MAP_SHARED, file, 0);
  MUST(mapped != MAP_FAILED && msync(mapped, 4, MS_SYNC) == 0);
  const int source = openat(AT_FDCWD, "work/a", read_only);
  MUST(source >= 0 && sendfile(file, source, nullptr, 4) == 4 && fstat(file, &about) == 0 &&
       close(file) == 0);
  MUST(stat("work/a", &about) == 0 && lstat("work/a", &about) == 0 && access("work/a", R_OK) == 0);
  MUST(truncate("work/a", 0) == 0 && rename("work/a", "work/b") == 0);

  static FILE* stream = nullptr;  // These two stay reachable, and so are not leaks.
  static DIR* folder = nullptr;
  stream = fopen("work/b", "r+");
  MUST(stream != nullptr);
  MUST((fwrite(bytes, 1, four, stream) == 4 || !ferror(stream)) && fflush(stream) == 0);
  MUST(fseek(stream, 0, SEEK_SET) == 0);
  MUST((fread(bytes, 1, four, stream) == 4 || !ferror(stream)) && fclose(stream) == 0);
  folder = opendir("work");
  MUST(folder != nullptr && readdir(folder) != nullptr);  // NOLINT(concurrency-mt-unsafe)
  MUST(closedir(folder) == 0);
  MUST(unlink("work/b") == 0 && rmdir("work") == 0);
  return {};
}

Status each_call_is_a_step() {
  const auto empty_the_folder = [] { std::filesystem::remove_all("work"); };
  const Audit audit = upshot::testing::fail_each_step_forked(every_call, 60s, {.set_up = empty_the_folder});
  std::string calls;
  for (const upshot::testing::Step& step : audit.steps) calls += step.call + " ";
  UPSHOT_ENSURE_EQ(
      calls,
      "mkdir open write pwrite writev pwritev fsync fdatasync ftruncate read pread readv preadv flock "
      "fcntl mmap msync openat sendfile fstat close stat lstat access truncate rename fopen fwrite fflush "
      "fread fclose opendir readdir closedir unlink rmdir ");
  UPSHOT_ENSURE_EQ(audit.count(Fate::Returned), audit.steps.size()) << audit;
  UPSHOT_ENSURE(audit.steps[1].file == "work/a" && audit.steps[2].file.ends_with("/work/a"));
  UPSHOT_ENSURE(audit.passed());
  return {};
}

Status other_calls_are_not_steps() {
  const Audit audit = upshot::testing::fail_each_step([] {
    int ends[2];
    char byte = 0;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0 || write(ends[0], &byte, 1) != 1 ||
        read(ends[1], &byte, 1) != 1)
      std::abort();
    fcntl(ends[0], F_GETFL);
    close(ends[0]), close(ends[1]);
    std::cout << "" << std::flush;
    munmap(mmap(nullptr, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
    static_cast<void>(upshot::StackTrace::capture().to_string());
  });
  UPSHOT_ENSURE(audit.clean.ok() && audit.steps.empty() && !audit.passed()) << audit;
  return {};
}

// libstdc++ makes these calls, and was not built for the audit.
Status a_lost_write_is_damage() {
  const auto save = [] { std::ofstream("note") << "acknowledged"; };
  const auto check = []() -> Status {
    std::string text;
    std::ifstream("note") >> text;
    UPSHOT_ENSURE_EQ(text, "acknowledged");
    return {};
  };
  const Audit audit =
      upshot::testing::fail_each_step(save, {.set_up = [] { std::remove("note"); }, .check = check});
  std::string fates;
  for (const upshot::testing::Step& step : audit.steps)
    fates += upshot::format("%s %s, ", step.call, step.fate);
  UPSHOT_ENSURE_EQ(fates, "fopen Damaged, write Damaged, fclose Swallowed, ");
  return {};
}

Status a_failed_close_releases_and_discards() {
  std::set<std::string> seen;
  const auto save = [&] {
    FILE* const stream = fopen("buffered", "w");
    if (stream == nullptr) return;
    const int descriptor = fileno(stream);
    fprintf(stream, "%d", 7);
    const int closed = fclose(stream);
    struct stat about = {};
    const bool is_open = fcntl(descriptor, F_GETFD) != -1;
    if (syscall(SYS_newfstatat, AT_FDCWD, "buffered", &about, 0) == 0)
      seen.insert(upshot::format("%d %s %d", closed, is_open, about.st_size));
  };
  UPSHOT_ENSURE_EQ(upshot::testing::fail_each_step(save).steps.size(), 2);
  UPSHOT_ENSURE_EQ(upshot::format("%v", seen), "[-1 false 0, 0 false 1]");
  return {};
}

Status with_a_check_only_a_swallowed_sync_is_a_finding() {
  const auto peek = [] { std::ignore = access(".", R_OK); };
  const auto sync = [file = open(".", O_RDONLY)] { fsync(file); };
  const upshot::testing::AuditOptions checked{.check = [] {}};
  UPSHOT_ENSURE(!upshot::testing::fail_each_step(peek).passed());
  const Audit audit = upshot::testing::fail_each_step(peek, checked);
  UPSHOT_ENSURE(audit.passed());
  UPSHOT_ENSURE_EQ(upshot::format("%v", audit),
                   "1 step: 1 Swallowed\nSwallowed file calls after which the check held: 1\n");
  UPSHOT_ENSURE(!upshot::testing::fail_each_step(sync, checked).passed());
  return {};
}

// Loses a block of memory, if the file call fails or if `always` is set.
[[gnu::noinline]] void leak(bool always) {
  if (access(".", R_OK) == 0 && !always) return;
  for (int i = 0; i < 20; ++i) asm volatile("" : : "r"(new char[50]) : "memory");  // NOLINT
}

Status a_leak_is_a_finding() {
  UPSHOT_ENSURE_EQ(upshot::testing::fail_each_step_forked([] { leak(false); }, 60s).count(Fate::Leaked), 1);
  const Audit always = upshot::testing::fail_each_step_forked([] { leak(true); }, 60s);
  UPSHOT_ENSURE_EQ(always.clean.message(), "the clean run leaked memory");
  return {};
}

}  // namespace

int main(int count, char** words) {
  return upshot::run_main([&]() -> Status {
    const std::string_view scene = count > 1 ? words[1] : "";
    if (scene == "leak") return a_leak_is_a_finding();
    if (scene == "overflow") {
      const std::unique_ptr<char[]> small(new char[2]);
      return read(open("/dev/zero", O_RDONLY), small.get(), four) == 4 ? Status()
                                                                       : upshot::Internal("no read");
    }
    return upshot::join(each_call_is_a_step(), other_calls_are_not_steps(), a_lost_write_is_damage(),
                        a_failed_close_releases_and_discards(),
                        with_a_check_only_a_swallowed_sync_is_a_finding());
  });
}
