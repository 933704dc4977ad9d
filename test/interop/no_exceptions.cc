// What differs under -fno-exceptions, and the idioms that must work there, after a header that defines Status
// as Xlib does.
#define Status int

#include <chrono>
#include <cstring>

#include "upshot/interop/abseil.h"
#include "upshot/interop/c.h"
#include "upshot/tool.h"

namespace {

enum class Dtype { F32, F16 };

struct NoSuchInput {
  std::vector<std::string> known;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound,
                                          .format = "the inputs are %s",
                                          .domain = "acme.com",
                                          .reason = "NO_SUCH_INPUT",
                                          .fields = "known"};
};

upshot::Result<int> find(std::optional<int> input) {
  return UPSHOT_ENSURE_VALUE(input, NoSuchInput{{"ids"}});
}

upshot::Result<int> use_everything() {
  const auto error = upshot::Fatal("gone").attach(upshot::Request{7});
  UPSHOT_ENSURE_EQ(upshot::from_c(upshot::c_guard([&] { return upshot::to_absl(error); })), error);

  const auto [one, two] = UPSHOT_TRY(upshot::collect_all(find(1), find(2).with_hop()));
  const auto missing = find({}).with_origin({}).attach(upshot::Help{"pass ids"}).status();
  UPSHOT_ENSURE_EQ(missing.summary(), "the inputs are [ids]\n  help: pass ids");
  UPSHOT_ENSURE((missing.as<upshot::OneOf<upshot::RetryAfter, NoSuchInput>>() == NoSuchInput{{"ids"}}));

  upshot_status* const handle = upshot::to_c(missing);
  UPSHOT_ENSURE_EQ(upshot_status_is(handle, "upshot", "HELP"), 1);
  UPSHOT_ENSURE_EQ(upshot_status_field(handle, "acme.com", "NO_SUCH_INPUT", "known"), "[\"ids\"]");
  UPSHOT_ENSURE_NOT_NULL(std::strstr(upshot_status_report(handle), "help: pass ids"));
  upshot_status_free(handle);

  UPSHOT_ENSURE_EQ(upshot::format("%s %s %s", Dtype::F16, L"wide", std::chrono::sys_seconds()),
                   "F16 wide 1970-01-01T00:00:00Z");
  return one + two;
}

}  // namespace

int main() {
  const bool fails = upshot::run_main([] { return find({}); }) == 1;
  return fails && upshot::run_main(use_everything) == 3 ? 0 : 1;
}
