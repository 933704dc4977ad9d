// What gdb_test.py looks at. It prints what the library says of each error, for comparison.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "upshot/interop/portable.h"
#include "upshot/upshot.h"

namespace acme {

enum class Dtype { F32, F16 };

struct Mixed {
  int count;
  std::string name;
  bool flag;
  float ratio;
  upshot::Code code;
  Dtype dtype;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::DataLoss, .format = "%04d %s %s %v %s %s"};
};

struct Described {
  int line;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Aborted};
  std::string describe() const { return "line " + std::to_string(line); }
};

}  // namespace acme

namespace {

using upshot::Result;
using upshot::Status;

struct Hidden {
  char letter;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "drive %s"};
};

Status check_rank(int rank) {
  UPSHOT_ENSURE_EQ(rank, 4, upshot::InvalidArgument("bad rank"));
  return upshot::Ok();
}

std::vector<Status> samples() {
  const Status plain = upshot::NotFound("no tensor %s", "x");
  const Status typed =
      acme::Mixed{7, std::string(40, 'n'), true, 0.1F, upshot::Code::Fatal, acme::Dtype::F16};
  const Status layered = check_rank(3).context("loading %s", "a.npy").context("starting").caused_by(typed);
  Status moved = plain;
  [[maybe_unused]] const Status taken = std::move(moved);
  std::vector<Status> all = {
      Status(),
      plain,
      typed,
      Hidden{'c'},
      layered,
      layered.attach(upshot::Request{7}).with_stack_trace().caused_by(plain),
      layered.detached(),
      layered.redacted(),
      upshot::from_portable(upshot::to_portable(layered)),
      upshot::join(upshot::join(plain, layered).context("first"), typed),
      moved,                // NOLINT(bugprone-use-after-move)
      moved.context("on"),  // NOLINT(bugprone-use-after-move)
      upshot::Internal(std::string(500, '%')),
      upshot::Internal("%5d|%-5d|%+d|%#x|%#o|%x|%u|%c|%c|%d|%lld%%", 1, 2, 3, 255, 8, -1, -1, 'a', 98, 'a',
                       -5LL),
      upshot::Internal("%.2f|%8.1e|%g|%s|%s|%d|%s|%s", 2.5, 1e10, 0.5, 0.1, 0.1F, 2.5, 3.0, 1.5L),
      upshot::Internal("%.2s|%*s|%-*.*s|%d|%s|%s", "abc", 4, "e", 4, 1, "yz", "text", nullptr, false)
          .context("%p %p", &plain, "abc"),
      upshot::Internal("%v %v", std::vector<signed char>{-1, 2}, std::vector{0.1F, 2.5F}),
      upshot::Internal("%s %d %v %s", acme::Dtype::F16, acme::Dtype::F16, acme::Dtype{63}, L"wide"),
      upshot::Internal("%s %s", acme::Dtype::F16, acme::Dtype{63}).detached(),
      upshot::NotFound("x")
          .with_code(upshot::Code::Aborted)
          .with_origin({"a.py", 3, "f"})
          .also(upshot::Result<int>().status()),
      upshot::Internal("%2$s %1$s %2$s %3$d", "a", std::vector{1, 2}, -(__int128_t{1} << 100)),
  };
  for (int code = 1; code <= 19; ++code) all.emplace_back(static_cast<upshot::Code>(code), std::string("x"));
  return all;
}

// As the printer writes it.
std::string expected(const Status& status) {
  if (status.ok()) return "OK";
  std::string text = upshot::format("%s: %s", status.code(), status.message());
  const upshot::Location origin = status.origin();
  if (origin.line() != 0) text += upshot::format(" (%s:%d)", origin.file(), origin.line());
  return status.cause().ok() ? text : text + "; caused by " + expected(status.cause());
}

}  // namespace

void stop_here() {}

int main() {
  const std::vector<Status> all = samples();
  for (const Status& status : all) std::puts(expected(status).c_str());
  std::fflush(stdout);
  [[maybe_unused]] const Status* const statuses = all.data();
  [[maybe_unused]] const Status& reference = all[1];

  using Set = upshot::OneOf<Hidden, acme::Described>;
  int target = 9;
  [[maybe_unused]] const Result<int> value = 3;
  [[maybe_unused]] const Result<int> error = all[1];
  [[maybe_unused]] const Result<void> nothing;
  [[maybe_unused]] const Result<void> void_error = all[1];
  [[maybe_unused]] const Result<int&> borrowed = target;
  [[maybe_unused]] const Result<int, Set> closed_value = 4;
  [[maybe_unused]] const Result<void, Set> closed_nothing;
  [[maybe_unused]] const Result<int, Set> closed_error = acme::Described{5};
  [[maybe_unused]] const Set set = acme::Described{6};
  [[maybe_unused]] const Status described = acme::Described{7};
  [[maybe_unused]] const Status hostile = upshot::Internal("a\n\x1b[2J\xff");
  Status deep;
  for (int i = 0; i < 1000; ++i) deep = upshot::Aborted("x").caused_by(deep);
  [[maybe_unused]] const std::uintptr_t garbage[] = {
      4096, reinterpret_cast<std::uintptr_t>("not a node, but text")};
  stop_here();
}
