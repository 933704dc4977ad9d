// Audits the LevelDB that your system has installed, which knows nothing of Upshot and is not rebuilt. Each
// of its file calls fails in turn, and a check then asks whether a write that it acknowledged was lost.
//
//   ./dev audit leveldb
#include <leveldb/db.h>
#include <sys/mman.h>
#include <upshot/interop/system.h>
#include <upshot/testing/audit.h>
#include <upshot/testing/audit_io.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>

namespace {

// A fourth opening would start LevelDB's compaction thread, and the steps would then vary from run to run.
constexpr std::size_t kOpenings = 3;
constexpr std::size_t kWritesPerOpening = 3;

// For each key, whether LevelDB said that its write had succeeded.
using Acknowledged = std::array<bool, (kOpenings - 1) * kWritesPerOpening>;

// The three values of one opening fill more than one 32 KiB block of LevelDB's log.
std::string value_for(std::size_t key) { return std::string(20'000, static_cast<char>('a' + key)); }

upshot::Status to_status(const leveldb::Status& status) {
  return status.ok() ? upshot::Ok() : upshot::External("%s", status.ToString());
}

upshot::Result<std::unique_ptr<leveldb::DB>> open_database(const std::string& folder) {
  leveldb::Options options;
  options.create_if_missing = true;
  leveldb::DB* database = nullptr;
  if (const leveldb::Status status = leveldb::DB::Open(options, folder, &database); !status.ok())
    return to_status(status);
  return std::unique_ptr<leveldb::DB>(database);
}

// Like a server, this goes on to the next write after one has failed. It has no macros, so all its steps are
// file calls.
upshot::Status write_and_reopen(const std::string& folder, Acknowledged& acknowledged) {
  leveldb::WriteOptions synced;
  synced.sync = true;
  upshot::Status outcome;
  std::size_t key = 0;
  for (std::size_t opening = 0; opening < kOpenings; ++opening) {
    const auto database = open_database(folder);
    if (!database.ok()) return outcome.also(database.error());
    for (std::size_t i = 0; i < kWritesPerOpening && key < acknowledged.size(); ++i, ++key) {
      const leveldb::Status status = (*database)->Put(synced, std::to_string(key), value_for(key));
      acknowledged[key] = status.ok();
      outcome.update(to_status(status));
    }
  }
  return outcome;
}

upshot::Status no_write_is_lost(const std::string& folder, const Acknowledged& acknowledged) {
  const auto database = UPSHOT_TRY(open_database(folder));
  for (std::size_t key = 0; key < acknowledged.size(); ++key) {
    if (!acknowledged[key]) continue;
    std::string value;
    const leveldb::Status status = database->Get({}, std::to_string(key), &value);
    if (!status.ok() || value != value_for(key)) return upshot::DataLoss("an acknowledged write is lost");
  }
  return upshot::Ok();
}

upshot::Status audit_leveldb() {
  // The run and the check are different processes. They share this memory, and writing to it is not a step.
  void* const memory =
      mmap(nullptr, sizeof(Acknowledged), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return UPSHOT_ERRNO("mapping shared memory");
  Acknowledged& acknowledged = *new (memory) Acknowledged();

  std::string scratch = std::filesystem::temp_directory_path() / "audit-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) return UPSHOT_ERRNO("making %s", scratch);
  const std::string folder = scratch + "/db";

  const auto start_afresh = [&] {
    std::filesystem::remove_all(folder);
    acknowledged = {};
  };
  const upshot::testing::Audit audit = upshot::testing::fail_each_step_forked(
      [&] { return write_and_reopen(folder, acknowledged); }, std::chrono::seconds(60),
      {.set_up = start_afresh, .check = [&] { return no_write_is_lost(folder, acknowledged); }});
  std::filesystem::remove_all(scratch);
  std::cout << audit;
  return audit.clean;
}

}  // namespace

int main() { UPSHOT_CHECK_OK(audit_leveldb()); }
