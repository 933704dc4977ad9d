// Errors that share their parts, as those of a task graph do. They have far more paths than parts, so a walk
// that followed each path would never end.
#include <thread>

#include "allocations.h"
#include "support.h"
#include "upshot/interop/portable.h"

using upshot::Status;

namespace {

// Layers of two tasks, each caused by both of the layer below.
Status tasks(int layers, const char* bottom = "disk") {
  Status below = upshot::DataLoss("%s", bottom);
  for (int i = 0; i < layers; ++i) {
    below = upshot::join(upshot::Aborted("task %da", i).caused_by(below),
                         upshot::Aborted("task %db", i).caused_by(below));
  }
  return below;
}

// One failure that comes up by two ways at each layer.
Status diamonds(int layers, const char* bottom = "disk") {
  Status below = NoSuchKey{bottom};
  for (int i = 0; i < layers; ++i) below = upshot::join(below.context("left"), below.context("right"));
  return below;
}

Status doublings(int layers, const char* bottom = "disk") {
  Status below = upshot::DataLoss("%s", bottom);
  for (int i = 0; i < layers; ++i) below = upshot::join(below, below);
  return below;
}

// Many errors that each add a context to the one before, and are all members of one join.
Status prefixes(int count, const char* bottom = "disk") {
  std::vector<Status> all = {upshot::DataLoss("%s", bottom)};
  for (int i = 0; i < count; ++i) all.push_back(all.back().context("c"));
  return upshot::join(all);
}

using Shape = Status (*)(int, const char*);

template <class F>
std::size_t bytes_allocated(F f) {
  std::size_t bytes = 0;
  std::thread([&] {
    f();
    bytes = allocated().bytes;
  }).join();
  return bytes;
}

std::size_t count_of(const upshot::PortableError& error) {
  std::size_t count = 1;
  for (const auto& member : error.joined) count += count_of(member);
  return count + (error.cause.empty() ? 0 : count_of(error.cause[0]));
}

}  // namespace

TEST_CASE("a graph is compared, hashed, searched and copied by its distinct parts") {
  for (const Shape make : {tasks, diamonds, doublings, prefixes}) {
    const Status error = make(200, "disk");
    CHECK((error == make(200, "disk")));
    CHECK((error != make(200, "tape")));
    CHECK((error != make(199, "disk")));
    CHECK(std::hash<Status>{}(error) == std::hash<Status>{}(make(200, "disk")));
    CHECK((error.detached().redacted() == make(200, "tape").redacted()));
    CHECK_FALSE(error.is<NotReady>());
    CHECK(upshot::join(error, NotReady{}).is<NotReady>());
  }
}

TEST_CASE("ten times the parts take about ten times the memory", "[threads][allocations]") {
  const std::pair<const char*, void (*)(const Status&, const Status&)> operations[] = {
      {"==", [](const Status& a, const Status& b) { static_cast<void>(a == b); }},
      {"hash", [](const Status& a, const Status&) { static_cast<void>(std::hash<Status>{}(a)); }},
      {"is", [](const Status& a, const Status&) { static_cast<void>(a.is<NotReady>()); }},
      {"join", [](const Status& a, const Status& b) { upshot::join(a, b).ignore(); }},
      {"redacted", [](const Status& a, const Status&) { a.redacted().ignore(); }},
      {"detached", [](const Status& a, const Status&) { a.detached().ignore(); }},
      {"summary", [](const Status& a, const Status&) { static_cast<void>(a.summary()); }},
      {"report", [](const Status& a, const Status&) { static_cast<void>(a.report()); }},
  };
  for (const Shape make : {tasks, diamonds, doublings}) {
    const Status small[] = {make(100, "disk"), make(100, "disk")};
    const Status large[] = {make(1000, "disk"), make(1000, "disk")};
    for (const auto& operation : operations) {
      CAPTURE(operation.first);
      const std::size_t little = bytes_allocated([&] { operation.second(small[0], small[1]); });
      CHECK(bytes_allocated([&] { operation.second(large[0], large[1]); }) <= 25 * little);
    }
  }
}

TEST_CASE("a join past its limit leaves out only repeats, with a mark") {
  const Status all = upshot::join(diamonds(60), NotReady{}, upshot::Aborted("last"));
  const std::vector<Status> errors = all.errors();
  REQUIRE(errors.size() == 4);
  CHECK(errors[2] == NotReady{});
  CHECK(errors[3].message() == "last");

  const std::vector<Status> doubled = upshot::join(doublings(30), NotReady{}).errors();
  REQUIRE(doubled.size() == 4'194'304 + 2);
  CHECK(doubled.end()[-2] == NotReady{});
  CHECK(doubled.back().message() == "[1069547520 more errors were left out]");
}

TEST_CASE("a small graph comes back equal from an export, and a large one is cut with a mark") {
  for (const Shape make : {tasks, doublings}) {
    CHECK((upshot::from_portable(upshot::to_portable(make(8, "disk"))) == make(8, "disk")));
  }
  for (const Shape make : {tasks, diamonds, doublings}) {
    const upshot::PortableError exported = upshot::to_portable(upshot::join(make(40, "disk"), NotReady{}));
    const std::string bytes = upshot::to_bytes(exported);
    CHECK(count_of(exported) < 50'000);
    CHECK(bytes.size() < std::size_t{16} << 20);
    CHECK(contains(bytes, "[more errors were cut]"));
    CHECK(contains(bytes, "not ready"));
  }
}

TEST_CASE("the budget of an export counts details too") {
  Status error = upshot::Aborted("a").attach(NoSuchKey{std::string(1 << 20, 'k')});
  for (int i = 0; i < 16; ++i) error = upshot::join(error, error);
  CHECK(upshot::to_bytes(upshot::to_portable(error)).size() < std::size_t{16} << 20);
}

TEST_CASE("a copy keeps a part that is both the rest of a chain and a cause") {
  const Status base = upshot::NotFound("no key").context("reading");
  const Status error = upshot::join(base.context("first").caused_by(base), base.caused_by(base), base);
  CHECK(error.detached() == error);
  CHECK(error.detached().report() == error.report());
  CHECK(error.detached().fingerprint() == error.fingerprint());
}
