// What a project's own factories, macros and clean-ups do to an error.
#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Location;
using upshot::Status;

namespace {

template <class... Args>
Status IoError(upshot::Format<Args...> format, const Args&... args) {
  return upshot::External(format, args...);
}

Status Corrupt(const std::string& file, Location where = Location::current()) {
  return upshot::DataLoss("%s is corrupt", file).with_origin(where);
}

Status checked(const Status& error) {
  UPSHOT_ENSURE_EQ(1, 2, error);
  return upshot::Ok();
}

bool matches_as_itself(const Status& error) {
  return upshot::match(
      error, [] { return false; }, [](const WrongByteCount&) { return true; },
      [](const Status&) { return false; });
}

Status round_trip(const Status& error) { return upshot::from_portable(upshot::to_portable(error)); }

void check_same(const Status& a, const Status& b) {
  CHECK(a == b);
  CHECK(a.to_string() == b.to_string());
  CHECK(std::hash<Status>{}(a) == std::hash<Status>{}(b));
}

}  // namespace

namespace user {
int to_status(const Status& /*status*/) { return 7; }
int own_call() { return to_status(Status()); }
}  // namespace user

TEST_CASE("a project's own factories give their caller's origin") {
  const int line = __LINE__ + 1;
  const Status errors[] = {IoError("%s: %d", "a", 1), IoError(std::string("100%")), Corrupt("b")};
  CHECK(errors[0].redacted().to_string() == "ExternalError: <redacted>: <redacted>");
  CHECK(errors[1].message() == "100%");
  CHECK(errors[2] == upshot::DataLoss("b is corrupt"));
  for (const Status& error : errors) {
    CHECK(error.origin().line() == line);
    CHECK(error.context("c").detached().origin().line() == line);
    CHECK(error.return_trace().empty());
  }
}

TEST_CASE("any Location can be an origin or a hop, and copies keep theirs") {
  const Status original = upshot::join(NotReady{}, NotReady{});
  const int line = __LINE__ + 1;
  const Status error = original.with_origin({"a.py", 3, "f"}).with_hop({"b.py", 4, "g"}).with_hop();
  CHECK(error.report().starts_with(
      "UnavailableError: 2 errors\n  at   a.py:3 in f\n  via  b.py:4 in g\n  via  "));
  CHECK(error.return_trace().at(1).line() == line);
  CHECK(error.redacted().return_trace().size() == 2);
  CHECK(error.with_origin({"c.py", 5, "h"}).origin().line() == 5);
  CHECK(error.with_origin({}).origin().line() == 0);
  CHECK(upshot::join(error, NotReady{}).errors().size() == 3);
  CHECK((original.origin().line() == 0 && original.return_trace().empty()));
  CHECK(Status().with_origin({"a.py", 3, "f"}).with_hop().with_code(Code::Aborted).ok());
}

TEST_CASE("with_code changes the code alone, and makes a typed error a detail") {
  const Status original = checked(WrongByteCount{1, 2}).context("c").caused_by(upshot::Aborted("a"));
  const Status error = original.with_code(Code::DataLoss);
  CHECK(error.to_string() == "DataLossError: " + original.message() + "; caused by AbortedError: a");
  CHECK(error.origin().line() == original.origin().line());
  CHECK((original.code() == Code::InvalidArgument && matches_as_itself(original)));
  for (const Status& copy : {error, error.detached(), round_trip(error)}) {
    check_same(copy, error);
    CHECK(copy.context("d").code() == Code::DataLoss);
    CHECK(copy.as<WrongByteCount>()->required == 2);
    CHECK_FALSE(matches_as_itself(copy));
  }
  CHECK(matches_as_itself(original.with_code(Code::InvalidArgument)));
  CHECK(upshot::Fatal("f").with_code(Code::Aborted) == upshot::Aborted("f"));
  CHECK(original.with_code(Code::Ok).code() == Code::Internal);
  CHECK(original.with_code(static_cast<Code>(99)).code() == Code::Unknown);
}

TEST_CASE("with_code names a mixed join") {
  const Status error =
      upshot::join(upshot::NotFound("a"), upshot::Fatal("b")).with_code(Code::InvalidArgument);
  CHECK(error.to_string() == "InvalidArgumentError: a; b");
  CHECK(error.errors().at(1).code() == Code::Fatal);
  check_same(round_trip(error), error);
  CHECK(upshot::join(error, upshot::InvalidArgument("c")).errors() ==
        std::vector{error, upshot::InvalidArgument("c")});
}

TEST_CASE("also keeps the first error as it is, and tells of the second") {
  const Status first = Status(WrongByteCount{1, 2}).caused_by(upshot::Aborted("a"));
  const Status second = Status(NoSuchKey{"k"}).caused_by(NotReady{});
  const Status error = first.also(second).context("c").also(upshot::DataLoss("d"));
  CHECK(error.message() ==
        "c: got 1 bytes, need 2 (also NotFoundError: no key k; caused by UnavailableError: not ready) (also "
        "DataLossError: d)");
  CHECK((error.code() == Code::InvalidArgument && error.cause() == upshot::Aborted("a")));
  CHECK(matches_as_itself(error));
  CHECK_FALSE(error.is<NoSuchKey>());
  CHECK_FALSE(upshot::join(error, error).is<NoSuchKey>());
  CHECK(error != first.context("c"));
  CHECK(first.also(upshot::DataLoss("no %s", "undo")).redacted().message() ==
        "got <redacted> bytes, need <redacted> (also DataLossError: no <redacted>)");

  CHECK(first.also(upshot::Ok()) == first);
  CHECK(Status().also(second) == second);
  CHECK(first.also(upshot::Fatal("f")) == upshot::join(first, upshot::Fatal("f")));
}

TEST_CASE("what also added crosses as text, with hints and in joins too") {
  const Status plain = upshot::Aborted("a").also(upshot::DataLoss("b"));
  const Status hinted =
      checked(upshot::Aborted("a")).also(checked(upshot::DataLoss("b")).caused_by(NotReady{}));
  CHECK(hinted.message() ==
        "a (expected 1 == 2, but got 1 and 2) (also DataLossError: b (expected 1 == 2, but got 1 and 2); "
        "caused by UnavailableError: not ready)");
  const Status joined = upshot::join(checked(upshot::Aborted("x")), hinted);
  for (const Status& error : {plain, hinted, joined, joined.also(plain).context("c")}) {
    check_same(round_trip(error), error);
    check_same(error.detached(), error);
  }
  CHECK(upshot::to_portable(hinted, {.to = upshot::Audience::Trusted}).message ==
        "a (also DataLossError: b)");
}

TEST_CASE("errors that also nests are cut at 100 deep, and destroyed at any depth") {
  Status error = upshot::Aborted("first");
  for (int i = 0; i < 100'000; ++i) error = upshot::Aborted("a").also(error);
  CHECK(error.message().ends_with("a (also ... [cut])" + std::string(100, ')')));
}

TEST_CASE("to_status takes any operand") {
  const int line = __LINE__ + 1;
  const Status foreign = upshot::to_status(std::make_error_code(std::errc::timed_out));
  CHECK((foreign.code() == Code::ExecutionTimeout && foreign.origin().line() == line));
  CHECK(upshot::to_status(upshot::Result<int, NotReady>(NotReady{})) == NotReady{});
  CHECK(upshot::to_status(upshot::Result<int>(1)).ok());
  CHECK(upshot::to_status(std::error_code()).ok());
  CHECK(user::own_call() == 7);
}

TEST_CASE("recover takes a Status as a Result<void>") {
  const auto forgive = upshot::on<Code::NotFound>([] {});
  const Status missing = upshot::NotFound("x");
  CHECK(upshot::recover(missing, forgive).ok());
  CHECK(upshot::recover(upshot::Aborted("a"), forgive) == upshot::Aborted("a"));
  CHECK(upshot::recover(Status(NotReady{}), [](NotReady) { return upshot::Aborted("b"); }) ==
        upshot::Aborted("b"));
  int seen = 0;
  upshot::recover(missing, [&](const Status&) { ++seen; });
  CHECK(seen == 1);
}

TEST_CASE("the strings of a place may end before the error, or be null") {
  std::string file = "scripts/a_long_enough_name.lua";
  std::string function = "a_function_of_the_script";
  const Status error = upshot::Aborted("x")
                           .with_origin({file.c_str(), 3, function.c_str()})
                           .with_hop({file.c_str(), 9, nullptr});
  file.assign(file.size(), '?');
  function.assign(function.size(), '?');
  CHECK(error.report() ==
        "AbortedError: x\n"
        "  at   scripts/a_long_enough_name.lua:3 in a_function_of_the_script\n"
        "  via  scripts/a_long_enough_name.lua:9\n");
}

TEST_CASE("attaching a Request replaces the one before") {
  using upshot::Request;
  const Status cached = upshot::DataLoss("torn").attach(Request{1});
  const Status inherited = upshot::Unavailable("no model").caused_by(cached).context("serving");
  const Status replaced = inherited.attach(Request{2}).attach(NotReady{}).attach(Request{3});
  const Status direct = upshot::Unavailable("no model")
                            .attach(Request{3})
                            .caused_by(cached)
                            .context("serving")
                            .attach(NotReady{});
  for (const Status& error : {replaced, replaced.detached().attach(Request{3}).attach(NotReady{})}) {
    CHECK(error == direct);
    CHECK(std::hash<Status>{}(error) == std::hash<Status>{}(direct));
    CHECK(error.as<Request>() == Request{3});
    CHECK(upshot::to_portable(error).details.size() == 1);
  }
  CHECK(upshot::to_portable(replaced.redacted()).details.size() == 1);
  CHECK_FALSE(contains(replaced.report(), "request 2"));
  CHECK(inherited.as<Request>() == Request{1});
}

TEST_CASE("a Fatal cause does not lend its Request") {
  const Status lost = upshot::Fatal("device lost").attach(upshot::Request{6});
  CHECK_FALSE(upshot::Unavailable("down").caused_by(lost).is<upshot::Request>());
}

TEST_CASE("an origin is never in a header of the standard library or of Upshot") {
  std::vector<Status> errors;
  errors.emplace_back(NotReady{});
  errors.push_back(
      upshot::match(Status(), [] { return NotReady{}; }, [](const Status& other) { return other; }));
  for (const Status& error : errors) {
    CHECK(error.origin().line() == 0);
    CHECK(error.report() == "UnavailableError: not ready\n  type NotReady\n");
  }
}
