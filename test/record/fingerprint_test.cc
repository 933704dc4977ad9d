// The golden values follow from docs/formats.md alone. Users store fingerprints, so none may ever change.
#include <cerrno>
#include <filesystem>
#include <future>
#include <ios>
#include <set>
#include <stdexcept>

#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

namespace fingerprinted {

using upshot::Code;
using upshot::join;
using upshot::Status;

template <class T, char Mark = '>'>
struct Full {
  T size;
  static constexpr upshot::ErrorSpec spec{.code = Code::ResourceExhausted};
  std::string describe() const { return "full at " + std::to_string(size); }
};

template <class T>
struct Thrown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace {

struct Full2 {
  static constexpr upshot::ErrorSpec spec{.code = Code::ResourceExhausted, .format = "full"};
};

Status placed(const Status& error, int line = 12) { return error.with_origin({"src/model.cc", line, "f"}); }

Status missing(std::string_view name = "x") { return placed(upshot::NotFound("no tensor %s", name)); }
Status torn() { return placed(upshot::DataLoss("torn")); }
Status said(int line) { return placed(upshot::Aborted(std::string("said")), line); }

Status ranked(int rank) {
  UPSHOT_ENSURE_EQ(rank, 4, placed(upshot::InvalidArgument("bad rank")));
  return upshot::Ok();
}

Status named_a(const std::string& name) {
  UPSHOT_ENSURE_EQ(name, "a");
  return upshot::Ok();
}

template <class E>
Status caught(const E& exception) {
  // NOLINTNEXTLINE(bugprone-exception-copy-constructor-throws): users throw such types too.
  return placed(upshot::catching([&] { throw exception; }));
}

Status received(const Status& error) { return upshot::from_portable(upshot::to_portable(error)); }

struct Golden {
  const char* name;
  Status error;
  std::uint64_t fingerprint;
};

std::vector<Golden> goldens() {
  const std::error_code timed_out = std::make_error_code(std::errc::timed_out);
  return {
      {"a format", missing(), 0x6787d4c54e76fe74},
      {"a run-time message", said(12), 0x4858d3707ce28eae},
      {"a named type", placed(WrongByteCount{3, 64}), 0x2095b46d6d54b419},
      {"an unnamed type", placed(Full<std::int64_t>{7}), 0xdec76504507e6146},
      {"a type of Upshot's", placed(upshot::RetryAfter{5}), 0x71b8ca319c109c86},
      {"a check", ranked(3), 0xf30e9f7d496a0aea},
      {"a check with no error", placed(named_a("b")), 0x42f949fd2e60544c},
      {"an errno", placed(upshot::from_errno(ETIMEDOUT, "reading %s", "a")), 0xf42531d9039a7014},
      {"an error code", placed(upshot::from_error_code(timed_out)), 0x35b8acc8646d6224},
      {"another category", placed(upshot::from_error_code(std::io_errc::stream)), 0xd8e3d32a0901f4ca},
      {"an exception", caught(std::out_of_range("far")), 0x731ca3c4c222eff8},
      {"an exception's template", caught(Thrown<std::size_t>("x")), 0xafd50f509b9c9156},
      {"an exception with a code", caught(std::filesystem::filesystem_error("x", timed_out)),
       0x93c6116dcce58443},
      {"a string as an exception", caught(std::string("x")), 0xb3491f9c9acec1cf},
      {"a cause", missing().caused_by(torn()), 0x35f5d09a557d212a},
      {"two causes", missing().caused_by(torn()).caused_by(said(12)), 0xc7595f86583997af},
      {"a join", join(missing(), torn()), 0x2f83391f7b7618ba},
      {"a join with a code", join(missing(), torn()).with_code(Code::Aborted), 0xc64848ca31094f0a},
      {"a peer's message", received(ranked(3)), 0x653cb6aa74bc99e4},
      {"a peer's type", received(WrongByteCount{3, 64}), 0xcb389f0044d07e5b},
      {"a peer's type of Upshot's", received(upshot::RetryAfter{5}), 0x9259ad4e1c6aab29},
      {"no value", upshot::Result<int>().status(), 0xa00fc9ef79636e05},
      {"OK as an error", placed(upshot::Result<int>(Status()).status()), 0xfc9c93b1129860a8},
  };
}

TEST_CASE("fingerprints have their golden values, in copies too") {
  CHECK(Status().fingerprint() == 0);
  for (const auto& [name, error, fingerprint] : goldens()) {
    CAPTURE(name);
    CHECK(error.fingerprint() == fingerprint);
    CHECK(error.detached().fingerprint() == fingerprint);
    CHECK(error.redacted().fingerprint() == fingerprint);
    CHECK(error.detached().redacted().redacted().detached().fingerprint() == fingerprint);
  }
}

TEST_CASE("what is added to an error on its way leaves its fingerprint alone") {
  for (const auto& [name, error, fingerprint] : goldens()) {
    CAPTURE(name);
    const Status extended = error.context("loading %s", "a")
                                .attach(upshot::SystemError{EIO})
                                .attach(WrongByteCount{1, 2})
                                .attach(NotReady{})
                                .attach(upshot::Request{7})
                                .also(torn())
                                .with_hop()
                                .with_stack_trace();
    CHECK(extended.fingerprint() == fingerprint);
    CHECK(extended.redacted().fingerprint() == fingerprint);
    CHECK(join(error, extended, error).fingerprint() == fingerprint);
  }
}

TEST_CASE("arguments, fields and a check's values leave a fingerprint alone") {
  CHECK(missing("y").fingerprint() == 0x6787d4c54e76fe74);
  CHECK(placed(WrongByteCount{1, 2}).fingerprint() == 0x2095b46d6d54b419);
  CHECK(placed(Full<int, '<'>{8}).fingerprint() == 0xdec76504507e6146);
  CHECK(ranked(5).fingerprint() == 0xf30e9f7d496a0aea);
  CHECK(received(ranked(5)).fingerprint() == 0x653cb6aa74bc99e4);
  CHECK(caught(std::out_of_range("near")).fingerprint() == 0x731ca3c4c222eff8);
}

TEST_CASE("of the origin, a fingerprint has the file's base name") {
  const auto from = [](const char* file) { return missing().with_origin({file, 99, "g"}).fingerprint(); };
  CHECK(from("model.cc") == 0x6787d4c54e76fe74);
  CHECK(from("C:\\work/src\\model.cc") == 0x6787d4c54e76fe74);
  CHECK(from("src/other.cc") != 0x6787d4c54e76fe74);
  const Status here = upshot::NotFound("no tensor %s", "x");
  CHECK(here.fingerprint() == from("fingerprint_test.cc"));
}

TEST_CASE("the line counts only where the format says nothing") {
  CHECK(placed(upshot::Aborted("%s", "a")).fingerprint() == 0x4858d3707ce28eae);
  CHECK(placed(upshot::Aborted("%v", upshot::safe(1))).fingerprint() == 0x4858d3707ce28eae);
  CHECK(said(13).fingerprint() != 0x4858d3707ce28eae);
  CHECK(placed(Full<int>{7}, 13).detached().fingerprint() == 0xdec76504507e6146);
  CHECK(placed(upshot::from_errno(ETIMEDOUT, "reading %s", "b"), 13).fingerprint() == 0xf42531d9039a7014);
  const Status bare = upshot::from_errno(EIO, "%s", "a");
  CHECK(placed(bare, 12).fingerprint() != placed(bare, 13).fingerprint());
}

TEST_CASE("different faults have different fingerprints") {
  const auto positive = [](int n) -> Status {
    UPSHOT_ENSURE(n != 0);
    UPSHOT_ENSURE(n > 0);
    return upshot::Ok();
  };
  const Status faults[] = {
      missing(),
      missing().with_code(Code::Aborted),
      placed(upshot::NotFound("no layer %s", "x")),
      placed(Full<int>{1}),
      placed(Full2{}),
      positive(0),
      positive(-1),
      upshot::from_errno(ENOENT, "opening"),
      upshot::from_errno(ENOENT, "renaming"),
      upshot::from_errno(ESRCH, "opening"),
      upshot::from_error_code(std::io_errc::stream),
      upshot::from_error_code({1, std::future_category()}),
      caught(std::runtime_error("x")),
      caught(std::logic_error("x")),
      missing().caused_by(torn()),
      torn().caused_by(missing()),
      missing().caused_by(torn().caused_by(said(1))),
      missing().caused_by(torn()).caused_by(said(1)),
      join(said(1), said(4)),
      join(said(2), said(3)),
      join(said(2), said(3), said(4)),
      join(join(said(2), said(3)).caused_by(torn()), said(4)),
      received(upshot::InvalidArgument("x")),
      received(WrongByteCount{1, 2}),
  };
  std::set<std::uint64_t> seen;
  for (const Status& fault : faults) {
    CAPTURE(fault.to_string());
    CHECK(seen.insert(fault.redacted().fingerprint()).second);
  }
}

TEST_CASE("a fingerprint takes joined errors as a set") {
  CHECK(join(torn(), missing("a"), torn(), missing("b")).fingerprint() == 0x2f83391f7b7618ba);
  CHECK(join(join(torn(), missing()).context("first"), join(torn(), torn())).fingerprint() ==
        0x2f83391f7b7618ba);
  CHECK(missing().caused_by(join(said(12), torn(), torn())).fingerprint() == 0xc7595f86583997af);
}

TEST_CASE("one failure and many like it keep one fingerprint when both are extended") {
  const Status one = missing().caused_by(torn());
  CHECK(join(one, one).caused_by(said(12)).fingerprint() == 0xc7595f86583997af);
  CHECK(join(one, one).with_code(Code::Fatal).fingerprint() == one.with_code(Code::Fatal).fingerprint());
}

TEST_CASE("an exception's fingerprint has nothing of the library that threw it") {
  struct Local : std::exception {};
  CHECK(caught(Local()).fingerprint() == 0x8fb3e089e00526bc);
  const Status nested = upshot::catching([] { std::throw_with_nested(std::out_of_range("far")); });
  CHECK(placed(nested).fingerprint() == 0x731ca3c4c222eff8);
  const Status stream = upshot::catching([] { std::ios(nullptr).exceptions(std::ios::badbit); });
  CHECK(placed(stream).fingerprint() == 0x2aa9f5566db7ebc0);
}

TEST_CASE("what a copy keeps for its fingerprint shows nowhere else") {
  const Status copy = placed(Full2{}).detached();
  const Status plain = placed(upshot::ResourceExhausted("full"));
  CHECK(copy == plain);
  CHECK(std::hash<Status>()(copy) == std::hash<Status>()(plain));
  CHECK(copy.report() == "ResourceExhaustedError: full\n  at   src/model.cc:12 in f\n");
  CHECK(upshot::to_bytes(upshot::to_portable(copy)) ==
        "\x08\x08\x12\x04"
        "full");
  CHECK(placed(upshot::from_errno(ENOENT, "opening")).redacted().report() ==
        "NotFoundError: opening: <redacted>\n  at   src/model.cc:12 in f\n");
}

TEST_CASE("a fingerprint takes any depth, and any number of paths") {
  Status doubled = join(missing(), torn());
  for (int i = 0; i < 80; ++i) doubled = join(doubled, doubled.context("again"));
  CHECK(doubled.fingerprint() == 0x2f83391f7b7618ba);

  // Each step has a new fault, whose cause is the join of all before it.
  const Status step = missing();
  Status all = torn();
  for (int i = 0; i < 10000; ++i) all = join(all, step.caused_by(all));
  CHECK(all.fingerprint() == 0x78bd8f06bb0960c0);
}

}  // namespace
}  // namespace fingerprinted

TEST_CASE("joins that share a large join have the fingerprint of the flat one") {
  const auto mistake = [](int line) { return upshot::Aborted("%s", "x").with_origin({"job.lua", line, ""}); };
  std::vector<upshot::Status> flat;
  std::vector<upshot::Status> tasks;
  for (int line = 1; line <= 2000; ++line) flat.push_back(mistake(line));
  const upshot::Status shared = upshot::join(flat);
  for (int line = 2001; line <= 4000; ++line)
    tasks.push_back(upshot::join(shared, flat.emplace_back(mistake(line))));
  CHECK(upshot::join(tasks).fingerprint() == upshot::join(flat).fingerprint());
}
