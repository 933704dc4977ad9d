#include "upshot/interop/abseil.h"

#include <absl/hash/hash.h>

#include <any>
#include <memory>
#include <random>

#include "allocations.h"
#include "capturing.h"
#include "support.h"
#include "upshot/exception.h"
#include "upshot/testing/catch2.h"

namespace {

using namespace upshot::testing;
using upshot::Code;
using upshot::from_absl;
using upshot::Result;
using upshot::Status;
using upshot::to_absl;

constexpr char kUrl[] = "type.googleapis.com/upshot.PortableError";

constexpr bool kAbseilHasLocations = upshot::internal::HasLocations<absl::Status>;

int payload_count(const absl::Status& status) {
  int count = 0;
  status.ForEachPayload([&](auto, const auto&) { ++count; });
  return count;
}

absl::Status with_payload(absl::Status status, const std::string& url, const std::string& bytes) {
  status.SetPayload(url, absl::Cord(absl::string_view(bytes)));
  return status;
}

std::string own_payload(const Status& status) { return std::string(*to_absl(status).GetPayload(kUrl)); }

Status check_rank(int rank) {
  UPSHOT_ENSURE_EQ(rank, 4, upshot::InvalidArgument("bad rank"));
  return upshot::Ok();
}

Status rich_error() {
  return Status(WrongByteCount{3, 64})
      .context("loading %s", "a.npy")
      .attach(upshot::Request{7})
      .caused_by(upshot::join(upshot::Fatal("the GPU is gone"), check_rank(3)));
}

struct Anything {
  Anything(auto&&) {}  // NOLINT(bugprone-forwarding-reference-overload)
};

template <class R, class Operand>
R propagate(const Operand& operand) {
  UPSHOT_RETURN_IF_ERROR(operand);
  return R(true);
}

}  // namespace

TEST_CASE("every code survives Abseil, and the plain ones equal their twins") {
  CHECK(to_absl(upshot::Ok()).ok());
  CHECK(from_absl(absl::OkStatus()).ok());
  for (int number = 1; number <= 19; ++number) {
    const Status status(static_cast<Code>(number), "100%% of %s", "it");
    CHECK(from_absl(to_absl(status)) == status);
    if (number <= 16) CHECK(to_absl(status) == absl::Status(absl::StatusCode(number), "100% of it"));
  }
  CHECK(to_absl(upshot::Fatal("x")).code() == absl::StatusCode::kInternal);
  CHECK(to_absl(upshot::External("x")).code() == absl::StatusCode::kInternal);
  CHECK(to_absl(upshot::InvalidType("x")).code() == absl::StatusCode::kInvalidArgument);
  CHECK(to_absl(upshot::NotFound("x").context("y").with_stack_trace()) == absl::NotFoundError("y: x"));
  CHECK(to_absl(NoSuchKey{"k"}) == absl::NotFoundError("no key k"));
}

TEST_CASE("typed errors, details, causes and joins travel in one payload") {
  const absl::Status out = to_absl(rich_error().with_stack_trace());
  CHECK(out.message() == "loading a.npy: got 3 bytes, need 64");
  CHECK(payload_count(out) == 1);
  CHECK(!contains(own_payload(rich_error().with_stack_trace()), "abseil_test"));

  const Status back = from_absl(out);
  CHECK(back == rich_error());
  CHECK(back.cause().errors().at(0).code() == Code::Fatal);
  CHECK(upshot::match(
            back, [] { return 0; }, [](const WrongByteCount& e) { return e.required; },
            [](const Status&) { return 1; }) == 64);
}

TEST_CASE("a hint shows in Abseil's message, and is still a hint when it comes back") {
  const absl::Status out = to_absl(check_rank(3));
  CHECK(out.message() == "bad rank (expected rank == 4, but got 3 and 4)");
  CHECK(from_absl(out) == check_rank(3));
  CHECK(upshot::to_portable(from_absl(out), {.to = upshot::Audience::Trusted}).message == "bad rank");
}

// Statuses are stored, so never change these bytes: add a sample instead.
TEST_CASE("a payload of version 0.1 is still read") {
  using namespace std::string_literals;
  const std::string bytes =
      "\x08\x03"
      "\x12\x14got 3 bytes, need 64"
      "\x1a\x04hint"
      "\x22\x3b\x0a\x08"
      "acme.com"
      "\x12\x10WRONG_BYTE_COUNT"
      "\x1a\x0d\x0a\x08provided\x12\x01"
      "3"
      "\x1a\x0e\x0a\x08required\x12\x02"
      "64"
      "\x28\x00"
      "\x32\x1c\x08\x02\x12\x04x; y"
      "\x3a\x05\x08\x11\x12\x01x"
      "\x3a\x05\x08\x05\x12\x01y"
      "\x42\x04note"s;
  const Status status =
      from_absl(with_payload(absl::InvalidArgumentError("got 3 bytes, need 64 (hint)"), kUrl, bytes));
  CHECK(status.to_string() == "InvalidArgumentError: got 3 bytes, need 64 (hint); caused by Error: x; y");
  CHECK_THAT(status, HasError(WrongByteCount{3, 64}));
  CHECK(upshot::to_portable(status).hint == "hint");
  CHECK(upshot::to_portable(status).error_detail == 0U);
  CHECK(status.cause().errors() == std::vector{upshot::Fatal("x"), upshot::NotFound("y")});
  CHECK(contains(status.report(), "with note"));
}

TEST_CASE("a foreign status comes back as it was") {
  std::mt19937 random(1);
  const auto noise = [&] {
    std::string bytes(random() % 40, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  };
  for (const int raw_code : {1, 2, 5, 13, 16, 17, 19, 20, 1000, -1}) {
    for (int payloads = 0; payloads < 8; ++payloads) {
      absl::Status foreign(static_cast<absl::StatusCode>(raw_code), noise());
      for (int i = 0; i < payloads; ++i) {
        const std::string url = noise();
        foreign = with_payload(foreign, url, noise());
      }
      const Status status = from_absl(foreign);
      CHECK(static_cast<int>(status.code()) == (raw_code >= 1 && raw_code <= 16 ? raw_code : 2));
      CHECK(to_absl(status) == foreign);
      CHECK(to_absl(status).raw_code() == raw_code);
      // Also as a cause, and by a way that takes only valid UTF-8 in a field.
      CHECK(to_absl(from_absl(to_absl(upshot::Aborted("x").caused_by(status))).cause()) == foreign);
      CHECK(upshot::to_portable(status, {.to = upshot::Audience::Debug}).details ==
            upshot::to_portable(status).details);
    }
  }
}

TEST_CASE("foreign payloads sit beside Upshot's, and even a trusted peer does not get them") {
  const absl::Status both = with_payload(to_absl(WrongByteCount{3, 64}), "acme.com/Secret", "hunter2");
  const Status status = from_absl(both);
  CHECK(to_absl(status) == both);
  CHECK(to_absl(status.context("x")).GetPayload("acme.com/Secret") == "hunter2");
  CHECK(
      !contains(upshot::to_bytes(upshot::to_portable(status, {.to = upshot::Audience::Trusted})), "hunter2"));
}

TEST_CASE("the outer code and message win over the payload") {
  SECTION("reworded") {
    const Status status =
        from_absl(with_payload(absl::InvalidArgumentError("new"), kUrl, own_payload(rich_error())));
    CHECK(status.message() == "new");
    CHECK(status.cause() == rich_error().cause());
    CHECK_THAT(status, HasError(WrongByteCount{3, 64}));
  }
  SECTION("prefixed") {
    const absl::Status outer = absl::InvalidArgumentError("a: " + check_rank(3).message());
    const Status status = from_absl(with_payload(outer, kUrl, own_payload(check_rank(3))));
    CHECK(status == check_rank(3).context("a"));
    CHECK(upshot::to_portable(status, {.to = upshot::Audience::Trusted}).message == "a: bad rank");
  }
  SECTION("given another code") {
    CHECK(from_absl(with_payload(absl::AbortedError("x"), kUrl, own_payload(upshot::Fatal("x")))) ==
          upshot::Aborted("x"));
    const Status status = from_absl(with_payload(absl::AbortedError("x"), kUrl, own_payload(rich_error())));
    CHECK(status.is<WrongByteCount>());
    CHECK(!upshot::to_portable(status).error_detail);
  }
  SECTION("claiming success") {
    CHECK(from_absl(with_payload(absl::AbortedError("x"), kUrl, {'\x08', '\0'})) == upshot::Aborted("x"));
  }
  SECTION("garbled") {
    std::mt19937 random(2);
    const std::string whole = own_payload(rich_error());
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::string changed = whole;
      changed[i] = static_cast<char>(random());
      for (const std::string& bytes : {whole.substr(0, i), changed}) {
        const absl::Status outer = absl::InvalidArgumentError("outer");
        const absl::Status again = to_absl(from_absl(with_payload(outer, kUrl, bytes)));
        CHECK(again.code() == outer.code());
        CHECK(again.message() == outer.message());
      }
    }
  }
}

TEST_CASE("StatusOr and Result convert both ways") {
  CHECK(**to_absl(Result<std::unique_ptr<int>>(std::make_unique<int>(3))) == 3);
  CHECK(**from_absl(absl::StatusOr<std::unique_ptr<int>>(std::make_unique<int>(3))) == 3);
  CHECK(to_absl(Result<int, NotReady>(NotReady{})).status() == absl::UnavailableError("not ready"));
  CHECK(to_absl(Result<void>(upshot::NotFound("x"))) == absl::NotFoundError("x"));
  CHECK(to_absl(Result<void>()) == absl::OkStatus());
  const Result<int> failed = from_absl(absl::StatusOr<int>(absl::NotFoundError("x")));
  CHECK(failed.error().origin().line() == __LINE__ - 1);
  CHECK(failed == upshot::NotFound("x"));
}

TEST_CASE("Abseil's types are operands and return types of the macros") {
  const auto old_over_new = [](const Result<int>& operand) -> absl::StatusOr<int> {
    const int value = UPSHOT_TRY(operand);
    UPSHOT_ENSURE_GT(value, 0, upshot::OutOfRange("too small"));
    return value + 1;
  };
  CHECK(*old_over_new(1) == 2);
  CHECK(from_absl(old_over_new(rich_error())) == rich_error());
  CHECK(old_over_new(0).status().message() == "too small (expected value > 0, but got 0 and 0)");

  const auto new_over_old = [](absl::StatusOr<std::unique_ptr<int>> operand) -> Result<int> {
    UPSHOT_ASSIGN_OR_RETURN(const auto pointer, std::move(operand));
    return *pointer;
  };
  CHECK(new_over_old(std::make_unique<int>(5)) == 5);
  const Status error = new_over_old(absl::NotFoundError("x")).status();
  CHECK(error == upshot::NotFound("x"));
  CHECK((error.origin().line() == error.return_trace().at(0).line()) != kAbseilHasLocations);
  CHECK(contains(error.return_trace().at(0).file(), "abseil_test.cc"));

  const auto old_over_old = [](const absl::Status& operand) -> absl::Status {
    UPSHOT_RETURN_IF_ERROR(operand);
    return absl::UnknownError("went on");
  };
  const absl::Status foreign = with_payload(absl::NotFoundError("x"), "acme.com/A", "a");
  CHECK(old_over_old(foreign) == foreign);
  CHECK(old_over_old(absl::OkStatus()).message() == "went on");

  const absl::StatusOr<std::string> lvalue = std::string(40, 'x');
  CHECK(upshot::value_or_throw(lvalue) == *lvalue);
  CHECK_THROWS_AS(upshot::throw_if_error(foreign), upshot::NotFoundException);
  CHECK_THAT(absl::StatusOr<std::unique_ptr<int>>(nullptr), IsOkAndHolds(nullptr));
}

TEST_CASE("an error from Abseil has an origin and one stack") {
  const absl::Status joined = upshot::to_absl(upshot::join(NotReady{}, WrongByteCount{1, 2}));
  const Capturing capturing;
  for (const absl::Status& foreign : {absl::NotFoundError("x"), joined}) {
    const int line = __LINE__ + 1;
    const Status error = upshot::from_absl(foreign);
    CHECK((error.origin().line() == line) != (kAbseilHasLocations && foreign != joined));
    CHECK(has_one_stack(error));
  }
}

TEST_CASE("an error never becomes the value of a StatusOr or a Result that takes anything") {
  const Status own = upshot::NotFound("x");
  const absl::Status foreign = absl::NotFoundError("x");
  CHECK(propagate<absl::StatusOr<std::any>>(own).status() == foreign);
  CHECK(propagate<absl::StatusOr<std::any>>(foreign).status() == foreign);
  CHECK(propagate<absl::StatusOr<Anything>>(own).status() == foreign);
  CHECK(propagate<absl::StatusOr<bool>>(own).status() == foreign);
  CHECK(propagate<Result<std::any>>(foreign).status() == own);
  CHECK(propagate<Result<Anything>>(absl::StatusOr<int>(foreign)).status() == own);
  CHECK(to_absl(Result<std::any>(own)).status() == foreign);
  CHECK(from_absl(absl::StatusOr<std::any>(foreign)).status() == own);
  CHECK(std::any_cast<int>(*to_absl(from_absl(absl::StatusOr<std::any>(std::any(3))))) == 3);
  static_assert(!std::is_convertible_v<absl::Status, Result<std::any>>);
}

TEST_CASE("an error keeps its code through Abseil and back when allocations fail") {
  const absl::Status foreign = with_payload(absl::DataLossError("x"), "acme.com/A", std::string(99, 'a'));
  for (const Status& error : {rich_error(), from_absl(foreign), upshot::Fatal("the GPU is gone")}) {
    absl::Status out;
    Status back;
    const int failures = with_each_allocation_failing(
        [&] { back = from_absl(out = to_absl(error)); },
        [&] {
          // Only the payload tells Fatal from Internal.
          const Code seen = error.code() == Code::Fatal ? Code::Internal : error.code();
          CHECK(out.raw_code() == static_cast<int>(seen));
          CHECK((back.code() == error.code() || back.code() == seen));
          CAPTURE(out.ToString());
          CHECK(is_start_of(std::string(out.message()), error.message()));
        });
    CHECK(failures > 4);
    CHECK(back == error);
  }
}

TEST_CASE("a message from Abseil is never garbled when allocations fail") {
  const absl::Status out = to_absl(rich_error());
  Status back;
  with_each_allocation_failing(
      [&] { back = from_absl(out); },
      [&] {
        const std::string& message = back.message();
        CAPTURE(message);
        CHECK((message == kNoMemory || is_start_of(message, "loading a.npy: got 3 bytes, need 64")));
      });
}

TEST_CASE("equal errors have one Abseil hash") {
  const absl::Hash<Status> hash;
  CHECK(hash(upshot::NotFound("c: x %d", 1)) == hash(upshot::NotFound("x 1").context("c")));
  CHECK(hash(upshot::NotFound("x 1")) != hash(upshot::NotFound("x 2")));
}

#if !defined(ABSL_LTS_RELEASE_VERSION) || ABSL_LTS_RELEASE_VERSION >= 20260526
TEST_CASE("source locations cross in both directions") {
  const auto lines_of = [](const absl::Status& status) {
    std::vector<int> lines;
    for (const auto& place : status.GetSourceLocations()) {
      CHECK(std::string_view(place.file_name()).ends_with("abseil_test.cc"));
      lines.push_back(static_cast<int>(place.line()));
    }
    return lines;
  };
  const auto places_of = [](const Status& error) {
    std::vector<int> lines = {error.origin().line()};
    for (const upshot::Location& hop : error.return_trace()) lines.push_back(hop.line());
    return lines;
  };
  const int line = __LINE__;
  const absl::Status old = absl::NotFoundError("x");
  const absl::Status passed = old.WithSourceLocation();
  const Status converted = from_absl(passed);
  const auto pass_up = [&]() -> Status {
    UPSHOT_RETURN_IF_ERROR(old);
    return {};
  };
  CHECK(places_of(converted) == std::vector{line + 1, line + 2, line + 3});
  CHECK(places_of(pass_up()) == std::vector{line + 1, line + 5});
  CHECK(contains(converted.report(), upshot::format("abseil_test.cc:%d\n  via ", line + 1)));
  CHECK(lines_of(to_absl(converted)) == std::vector{line + 1, line + 2, line + 3});
  CHECK(lines_of(to_absl(check_rank(3))) == std::vector{check_rank(3).origin().line()});
}
#endif

TEST_CASE("only an error with more than a canonical code and a message gets a payload") {
  const auto has_payload = [](const Status& error) {
    return to_absl(error).GetPayload("type.googleapis.com/upshot.PortableError").has_value();
  };
  const Status text = upshot::NotFound("no key").context("loading").with_stack_trace();
  CHECK(to_absl(text) == absl::NotFoundError("loading: no key"));
  CHECK(!has_payload(text.with_code(Code::Aborted)));
  CHECK(has_payload(upshot::External("no key")));
  CHECK(has_payload(text.caused_by(text).context("outer")));
  CHECK(has_payload(upshot::join(text, text)));
}

// An Abseil that has the builder has StatusOr<T&> too.
#if __has_include(<absl/status/status_builder.h>)
TEST_CASE("a builder is an operand, and gives its code, its text and its payloads") {
  const auto pass_up = [](auto&& builder) -> Result<int> {
    UPSHOT_RETURN_IF_ERROR_WITH(std::forward<decltype(builder)>(builder), "loading");
    return 1;
  };
  CHECK_THAT(pass_up(absl::StatusBuilder(absl::OkStatus()) << "unused"), IsOkAndHolds(1));

  absl::StatusBuilder builder(with_payload(absl::AbortedError("locked"), "acme.com/Owner", "ann"));
  builder << "row " << 3;
  const Status error = pass_up(builder).status();
  CHECK_THAT(error, HasCode(Code::Aborted, "loading: locked; row 3"));
  CHECK(to_absl(error).GetPayload("acme.com/Owner") == "ann");
  CHECK(pass_up(std::move(builder)).status() == error);
}

TEST_CASE("a builder is never a value") {
  STATIC_REQUIRE(!std::is_constructible_v<Result<std::any>, absl::StatusBuilder>);
  STATIC_REQUIRE(!std::is_constructible_v<Result<std::any>, const absl::StatusBuilder&>);
  STATIC_REQUIRE(!std::is_constructible_v<Result<absl::Status>, absl::StatusBuilder>);
}

TEST_CASE("the reference in a StatusOr stays a reference") {
  auto owner = std::make_unique<int>(1);
  const auto find = [&]() -> absl::StatusOr<std::unique_ptr<int>&> { return owner; };
  const auto use = [&]() -> Status {
    const auto held = find();
    const auto& from_temporary = UPSHOT_TRY(find());
    const auto& from_variable = UPSHOT_TRY_WITH(held, "finding");
    UPSHOT_ASSIGN_OR_RETURN(auto& assigned, find());
    CHECK((&from_temporary == &owner && &from_variable == &owner && &assigned == &owner));
    return {};
  };
  CHECK(use().ok());
  UPSHOT_REQUIRE_OK_AND_ASSIGN(const auto& required, find());
  CHECK(&required == &owner);
  CHECK(&upshot::value_or_throw(find()) == &owner);
  CHECK(&*upshot::catching(find) == &owner);
  CHECK(&*to_absl(from_absl(find())) == &owner);
  CHECK(*owner == 1);
}
#endif
