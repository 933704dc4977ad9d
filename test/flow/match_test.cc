#include "upshot/match.h"

#include <memory>

#include "support.h"

using upshot::Code;
using upshot::OneOf;
using upshot::Result;
using upshot::Status;

namespace {

using Errors = OneOf<WrongByteCount, NoSuchKey, NotReady>;

std::string describe_key(const NoSuchKey& e) { return "key " + e.key; }

std::string open(const Result<int>& result) {
  return upshot::match(
      result, [](int value) { return std::to_string(value); }, describe_key,
      upshot::on<Code::NotFound, Code::Unavailable>([](const Status& s) { return "code " + s.message(); }),
      upshot::on<Code::Aborted, Code::NotFound>([] { return "aborted"; }),
      [](const Status& other) { return "other " + other.message(); });
}

constexpr int closed(Result<int, OneOf<WrongByteCount, NotReady>> result) {
  return upshot::match(
      result, [](int value) { return value; }, [](const NotReady&) { return -1; },
      [](WrongByteCount e) { return e.required; });
}

}  // namespace

static_assert(closed(1) == 1 && closed(NotReady{}) == -1 && closed(WrongByteCount{0, 64}) == 64);

TEST_CASE("the arms of an open error are tried in order") {
  CHECK(open(1) == "1");
  CHECK(open(Status(NoSuchKey{"k"}).context("c")) == "key k");
  CHECK(open(upshot::NotFound("x")) == "code x");
  CHECK(open(NotReady{}) == "code not ready");
  CHECK(open(upshot::Aborted("x")) == "aborted");
  CHECK(open(upshot::Internal("x")) == "other x");
}

TEST_CASE("a typed arm matches no detail, member of a join or cause") {
  CHECK(open(upshot::Internal("x").attach(NoSuchKey{"k"})) == "other x");
  CHECK(open(upshot::join(NoSuchKey{"k"}, upshot::Internal("x"))) == "other no key k; x");
  CHECK(open(upshot::Internal("x").caused_by(NoSuchKey{"k"})) == "other x");
}

TEST_CASE("match takes a Status, a void Result, a move-only value and a bare set") {
  int seen = 0;
  upshot::match(Status(), [&] { seen += 1; }, [&](const Status&) { seen += 100; });
  upshot::match(
      Result<void>(NotReady{}), [&] { seen += 100; }, [&](const auto& s) { seen += s.ok() ? 100 : 2; });
  CHECK(seen == 3);
  CHECK(upshot::match(
            Result(std::make_unique<int>(5)), [](std::unique_ptr<int> p) { return *p; },
            [](const Status&) { return 0; }) == 5);
  CHECK(upshot::match(
            Errors(NoSuchKey{"k"}), [](NotReady) { return "a"; }, describe_key,
            [](WrongByteCount) { return "c"; }) == "key k");
}

TEST_CASE("codes, a catch-all and a generic arm cover the cases of a set") {
  const Result<int, Errors> result = NoSuchKey{"k"};
  const auto value = [](int) { return std::string(); };
  const auto message = [](const Status& s) { return s.message(); };
  CHECK(upshot::match(
            result, value, [](NotReady) { return ""; },
            upshot::on<Code::NotFound, Code::InvalidArgument>(message)) == "no key k");
  CHECK(upshot::match(result, value, message) == "no key k");
  CHECK(upshot::match(
            result, [](int) { return Code::Ok; }, [](const auto& e) { return e.spec.code; }) ==
        Code::NotFound);
}

TEST_CASE("arms that return Ok and errors make a Status") {
  const auto status = upshot::match(
      Result<int, NotReady>(NotReady{}), [](int) { return upshot::Ok(); },
      [](NotReady) { return NoSuchKey{"k"}; });
  static_assert(std::is_same_v<decltype(status), const Status>);
  CHECK(status.message() == "no key k");
}

TEST_CASE("recover takes the handled cases out of the set") {
  const auto ready = [](NotReady) { return 1; };
  const auto count = [](const WrongByteCount& e) { return e.required; };
  const auto one_left = upshot::recover(Result<int, Errors>(NotReady{}), ready, count);
  static_assert(std::is_same_v<decltype(one_left), const Result<int, OneOf<NoSuchKey>>>);
  CHECK(one_left == 1);
  CHECK(upshot::recover(Result<int, Errors>(NoSuchKey{"k"}), ready) == NoSuchKey{"k"});
  CHECK(upshot::recover(Result<int, Errors>(9), ready) == 9);
  const auto plain = upshot::recover(one_left, upshot::on<Code::NotFound>([] { return 0; }));
  static_assert(std::is_same_v<decltype(plain), const int>);
  CHECK(plain == 1);

  bool recovered = false;
  CHECK(upshot::recover(Result<void, Errors>(NotReady{}), [&](NotReady) { recovered = true; }).ok());
  CHECK(recovered);
  static_assert(std::is_void_v<decltype(upshot::recover(Result<void, NotReady>(), [](NotReady) {}))>);
}

TEST_CASE("an open error stays open without a catch-all") {
  const auto ready = [](NotReady) { return 1; };
  const auto kept = upshot::recover(Result<int>(upshot::Internal("x")), ready);
  static_assert(std::is_same_v<decltype(kept), const Result<int>>);
  CHECK(kept.error().message() == "x");
  CHECK(upshot::recover(Result<int>(NotReady{}), ready) == 1);
  const int plain = upshot::recover(kept, ready, [](const Status&) { return 2; });
  CHECK(plain == 2);
}

TEST_CASE("an arm that can fail adds its cases") {
  const auto result = upshot::recover(Result<int, OneOf<NotReady, WrongByteCount>>(NotReady{}),
                                      [](NotReady) -> Result<int, NoSuchKey> { return NoSuchKey{"k"}; });
  static_assert(std::is_same_v<decltype(result), const Result<int, OneOf<WrongByteCount, NoSuchKey>>>);
  CHECK(result == NoSuchKey{"k"});
}

TEST_CASE("the common type of a string and a view is the string") {
  const auto text = upshot::match(
      Result<int>(1), [](int) { return std::string(40, 'x'); },
      [](const Status&) { return std::string_view("none"); });
  static_assert(std::is_same_v<decltype(text), const std::string>);
  CHECK(text == std::string(40, 'x'));
  CHECK(upshot::match(
            Status(), [] { return Result<void>(NotReady{}); }, [](const Status& s) { return s; })
            .is<NotReady>());
}
