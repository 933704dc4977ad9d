// A small store in the style of code on Abseil. migration_test.py runs it as it is, and moved to Upshot.
#include <cstdio>
#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "project.h"

namespace {

class Store {
 public:
  absl::Status Put(const std::string& key, int value) {
    RET_CHECK(!key.empty()) << "putting " << value;
    if (!values_.emplace(key, value).second) return absl::AlreadyExistsError(key + " is 100% there");
    return absl::OkStatus();
  }

  absl::StatusOr<int> Get(const std::string& key) const {
    const auto found = values_.find(key);
    if (found == values_.end()) return absl::NotFoundError("no such key");
    if (found->second < 0) return Corrupt(key);
    return found->second;
  }

  absl::StatusOr<int> Sum(const std::string& a, const std::string& b) const {
    ASSIGN_OR_RETURN(const int first, Get(a));
    absl::StatusOr<int> second;
    second = Get(b);
    if (!second.ok()) return second.status();
    RET_CHECK_EQ(first % 2, second.value() % 2);
    return first + *second;
  }

 private:
  std::map<std::string, int> values_;
};

absl::StatusOr<std::unique_ptr<Store>> Open(const std::map<std::string, int>& values) {
  if (values.empty()) return IoError("%d values were read", values.size());
  auto store = std::make_unique<Store>();
  for (const auto& [key, value] : values) RETURN_IF_ERROR(store->Put(key, value)) << "opening " << key;
  return store;
}

void Show(const absl::Status& status) {
  std::printf("%d %s\n", static_cast<int>(status.code()), std::string(status.message()).c_str());
}

}  // namespace

int main() {
  Show(Open({}).status());
  Show(Open({{"", 1}}).status());
  const std::unique_ptr<Store> store = Open({{"a", 1}, {"b", 2}, {"c", 3}, {"torn", -1}}).value();
  auto first_failure = absl::OkStatus();
  first_failure.Update(store->Put("a", 4));
  first_failure.Update(absl::Status(absl::StatusCode::kDeadlineExceeded, "late"));
  Show(first_failure);
  store->Put("b", 5).IgnoreError();
  CHECK_OK(store->Put("d", 6));
  for (const char* key : {"b", "c", "torn", "z"}) Show(store->Sum("a", key).status());
  const absl::Status missing = store->Get("z").status();
  std::printf("%d %d\n", absl::IsNotFound(missing), store->Sum("a", "c").value_or(0));
}
