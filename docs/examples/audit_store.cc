// A small store with four planted mistakes in its error handling, and the audit that finds each. The store's
// own test passes, and nothing in the store was changed for the audit: it is only compiled with
// -DUPSHOT_AUDIT.
//
//   ./dev audit
#include <upshot/testing/audit.h>

#include <iostream>
#include <map>
#include <string>

namespace store {

using upshot::Result;
using upshot::Status;

class Disk {
 public:
  Status write(const std::string& name, const std::string& bytes) {
    UPSHOT_ENSURE_LE(bytes.size(), 4096, upshot::ResourceExhausted("the disk is full"));
    files_[name] = bytes;
    return upshot::Ok();
  }

  Result<std::string> read(const std::string& name) {
    UPSHOT_ENSURE(files_.contains(name), upshot::NotFound("no file %s", name));
    return files_[name];
  }

 private:
  std::map<std::string, std::string> files_;
};

Status check_key(const std::string& key) {
  UPSHOT_ENSURE(!key.empty(), upshot::InvalidArgument("the key is empty"));
  return upshot::Ok();
}

Status write_journal(Disk& disk, const std::string& key) {
  UPSHOT_RETURN_IF_ERROR(disk.write("journal", key));
  UPSHOT_RETURN_IF_ERROR(disk.write("journal.done", ""));
  return upshot::Ok();
}

Status put(Disk& disk, const std::string& key, const std::string& value) {
  UPSHOT_RETURN_IF_ERROR(check_key(key));
  Status status = write_journal(disk, key);
  status = disk.write(key, value);  // Mistake 1: this overwrites the journal's error.
  return status;
}

Result<std::string> get(Disk& disk, const std::string& key) {
  Result<std::string> value = disk.read(key);
  if (!value.ok()) return upshot::NotFound("no key %s", key);  // Mistake 2: this hides a broken disk.
  return value;
}

Result<int> parse_count(const std::string& text) {
  UPSHOT_ENSURE(text.size() == 1 && text[0] >= '0' && text[0] <= '9', upshot::DataLoss("bad count"));
  return text[0] - '0';
}

Result<int> add_one(Disk& disk, const std::string& key) {
  const std::string text = UPSHOT_TRY(get(disk, key));
  return parse_count(text).value_or(0) + 1;  // Mistake 3: a damaged count starts again from 0.
}

Result<std::string> backup_name(const std::string& key) {
  UPSHOT_ENSURE_LE(key.size(), 200, upshot::InvalidArgument("the key is too long"));
  return key + ".old";
}

Status back_up(Disk& disk, const std::string& key) {
  return disk.write(*backup_name(key), "");  // Mistake 4: this reads the value without a check.
}

}  // namespace store

upshot::Status test_the_store() {
  store::Disk disk;
  UPSHOT_RETURN_IF_ERROR(store::put(disk, "visits", "7"));
  UPSHOT_RETURN_IF_ERROR(store::add_one(disk, "visits"));
  return store::back_up(disk, "visits");
}

int main() {
  using namespace upshot::testing;
  // The audit's table reports the run that aborts, so this handler keeps that run from printing too.
  upshot::set_abort_handler([](const upshot::Status& /*error*/, std::string_view /*words*/) {});
  const UnreadErrors unread;
  std::cout << fail_each_step_forked(test_the_store, std::chrono::seconds(60));
  std::cout << unread.errors().size() << " errors ended unread.\n";
}
