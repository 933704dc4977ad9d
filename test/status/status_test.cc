#include "upshot/status.h"

#include <any>
#include <sstream>
#include <stdexcept>
#include <unordered_set>

#include "support.h"

using upshot::Code;
using upshot::Status;

static_assert(sizeof(Status) == sizeof(void*));
static_assert(!std::is_constructible_v<bool, Status>);
static_assert(std::is_nothrow_copy_constructible_v<Status> && std::is_nothrow_move_assignable_v<Status>);

namespace {

Status pass_on(const Status& status) {
  UPSHOT_RETURN_IF_ERROR(status);
  return upshot::Ok();
}

struct Unreadable {
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const { throw std::out_of_range("no cell"); }
};

template <class T>
struct Rejected {
  T row;
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const { return "rejected"; }
};

}  // namespace

TEST_CASE("success has nothing to show, and stays success when extended") {
  const Status ok = upshot::Ok();
  CHECK(ok.code() == Code::Ok);
  CHECK(ok.message().empty());
  CHECK(ok.to_string() == "OK");
  CHECK(ok.report() == "OK\n");
  CHECK(ok.origin().line() == 0);
  CHECK(ok.return_trace().empty());
  CHECK(ok.errors().empty());
  CHECK_FALSE(ok.is<NotReady>());
  CHECK(ok.context("c")
            .caused_by(upshot::Internal("x"))
            .attach(NotReady{})
            .with_stack_trace()
            .redacted()
            .detached()
            .ok());
  CHECK(ok.root_cause().ok());
}

TEST_CASE("building an error never yields success") {
  CHECK(Status(Code::Ok, "m %d", 1).to_string() == "InternalError: m 1");
  CHECK(Status(static_cast<Code>(99), "m").to_string() == "Error: m");
  CHECK(Status(static_cast<Code>(256), "m").code() == Code::Unknown);
}

TEST_CASE("an error stays an error when moved from or assigned to itself") {
  Status error = upshot::NotFound("x");
  Status& same = error;
  error = same;
  error = std::move(same);
  CHECK(error.to_string() == "NotFoundError: x");
  [[maybe_unused]] const Status moved = std::move(error);
  CHECK(error.to_string() == "InternalError: (moved from)");  // NOLINT(bugprone-use-after-move)
  CHECK(pass_on(error.context("c")).to_string() == "InternalError: c: (moved from)");
}

TEST_CASE("the origin is the caller's, with no macro") {
  const int line = __LINE__ + 1;
  const Status errors[] = {upshot::NotFound("%d", 1), Status(Code::Aborted, std::string("x")), NotReady{}};
  for (const Status& error : errors) {
    const upshot::Location origin = error.context("c").origin();
    CHECK(origin.line() == line);
    CHECK(std::string_view(origin.file()).ends_with("status_test.cc"));
  }
}

TEST_CASE("copies are independent") {
  const Status original = pass_on(upshot::NotFound("x"));
  const Status changed = pass_on(pass_on(original).context("c %d", 1)).attach(NotReady{});
  CHECK(original.message() == "x");
  CHECK(original.return_trace().size() == 1);
  CHECK_FALSE(original.is<NotReady>());
  CHECK(changed.context("d").message() == "d: c 1: x");
  CHECK(changed.return_trace().size() == 3);
}

TEST_CASE("a cause is printed, and is hidden from matching") {
  const Status inner = NotReady{};
  const Status outer = upshot::Internal("a").caused_by(upshot::Aborted("b").caused_by(inner)).context("c");
  std::ostringstream out;
  out << outer;
  CHECK(out.str() == "InternalError: c: a; caused by AbortedError: b; caused by UnavailableError: not ready");
  CHECK(outer.message() == "c: a");
  CHECK_FALSE(outer.is<NotReady>());
  CHECK(outer.cause().code() == Code::Aborted);
  CHECK(outer.root_cause() == inner);
  CHECK(inner.root_cause() == inner);
  CHECK(inner.caused_by(upshot::Ok()).cause().ok());
}

TEST_CASE("a second cause loses neither") {
  const Status error =
      upshot::Internal("a").caused_by(upshot::NotFound("b")).caused_by(upshot::NotFound("c"));
  CHECK(error.to_string() == "InternalError: a; caused by NotFoundError: b; c");
}

TEST_CASE("an error inherits its cause's Request unless it has one") {
  const Status cause = upshot::Unavailable("x").attach(upshot::Request{7, upshot::RequestErrorCode::Network});
  const Status outer = upshot::Internal("y").caused_by(upshot::Aborted("z").caused_by(cause));
  CHECK(outer.as<upshot::Request>() == upshot::Request{7, upshot::RequestErrorCode::Network});
  CHECK(upshot::Internal("y").attach(upshot::Request{8}).caused_by(cause).as<upshot::Request>()->id == 8);
  CHECK(upshot::Request{}.id == UINT64_MAX);
}

TEST_CASE("attach leaves code and message alone, and the error itself is found first") {
  const Status error = Status(NoSuchKey{"own"})
                           .attach(NoSuchKey{"extra"})
                           .attach(upshot::RetryAfter{1})
                           .attach(upshot::RetryAfter{2});
  CHECK(error.to_string() == "NotFoundError: no key own");
  CHECK(error.as<NoSuchKey>()->key == "own");
  CHECK(error.as<upshot::RetryAfter>()->milliseconds == 2);
  CHECK_FALSE(error.as<NotReady>());
}

TEST_CASE("update keeps the first error") {
  Status status;
  status.update(upshot::Ok());
  CHECK(status.ok());
  status.update(upshot::NotFound("first"));
  status.update(upshot::Internal("second"));
  status.update(upshot::Ok());
  CHECK(status.message() == "first");
}

TEST_CASE("equality and hashes go by code, message, details and cause") {
  const Status a = upshot::NotFound("c: x %d", 1).attach(NoSuchKey{"k"}).attach(WrongByteCount{1, 2});
  const Status b =
      pass_on(upshot::NotFound("x 1").attach(WrongByteCount{1, 2}).context("c").attach(NoSuchKey{"k"}))
          .with_stack_trace();
  CHECK(a == b);
  CHECK(std::hash<Status>{}(a) == std::hash<Status>{}(b));
  const std::vector<Status> different = {upshot::Ok(),
                                         upshot::NotFound("x"),
                                         upshot::Internal("x"),
                                         upshot::NotFound("y"),
                                         upshot::NotFound("x").attach(NoSuchKey{"a"}),
                                         upshot::NotFound("x").attach(NoSuchKey{"b"}),
                                         upshot::NotFound("x").attach(NoSuchKey{"a"}).attach(NoSuchKey{"a"}),
                                         upshot::NotFound("x").attach(WrongByteCount{1, 2}),
                                         upshot::NotFound("x").attach(WrongByteCount{2, 1}),
                                         upshot::NotFound("x").caused_by(upshot::Internal("a")),
                                         upshot::NotFound("x").caused_by(upshot::Internal("b")),
                                         upshot::join(upshot::NotFound("x"), upshot::Internal("y")),
                                         upshot::join(upshot::NotFound("x"), upshot::Aborted("y"))};
  for (const Status& left : different) {
    for (const Status& right : different) CHECK((left == right) == (&left == &right));
  }
  CHECK(std::unordered_set<Status>(different.begin(), different.end()).size() == different.size());
  std::unordered_set<std::size_t> hashes;
  for (const Status& status : different) hashes.insert(std::hash<Status>{}(status));
  CHECK(hashes.size() >= different.size() - 1);  // The two joins have the same code and message.
}

TEST_CASE("detached keeps all but the objects") {
  const Status error =
      pass_on(Status(WrongByteCount{1, 2}).context("c %s", "x").attach(NoSuchKey{"k"})).caused_by(NotReady{});
  const Status copy = pass_on(error.detached()).detached();
  CHECK(copy.to_string() ==
        "InvalidArgumentError: c x: got 1 bytes, need 2; caused by UnavailableError: not ready");
  CHECK(copy.as<WrongByteCount>()->required == 2);
  CHECK_FALSE(copy.is<NoSuchKey>());
  CHECK(contains(copy.report(), "with no key k"));
  CHECK(copy.origin().line() == error.origin().line());
  CHECK(copy.origin().file() != error.origin().file());
  CHECK(std::string(copy.origin().file()) == error.origin().file());
  CHECK(copy.return_trace().size() == 2);
  CHECK(copy.redacted().message() == "c <redacted>: got <redacted> bytes, need <redacted>");
}

TEST_CASE("a describe() that throws costs only its own text") {
  const Status error = upshot::NotFound("no table").attach(Unreadable{}).attach(WrongByteCount{1, 2});
  for (const Status& copy : {error, error.detached(), error.redacted()}) {
    CHECK(copy.to_string() == "NotFoundError: no table");
    CHECK(contains(copy.report(), "\n  with (printing threw)\n"));
  }
  CHECK(error.detached().as<WrongByteCount>()->required == 2);
  CHECK(upshot::join(Status(Unreadable{}).context("c"), error).detached().message() ==
        "c: (printing threw); no table");
}

TEST_CASE("== does not tell a typed error from the same detail attached") {
  CHECK(Status(NotReady{}) == upshot::Unavailable("not ready").attach(NotReady{}));
}

TEST_CASE("local types of one name are different types") {
  const Status numbers = [] {
    struct Row {
      long a, b, c, d;
      bool operator==(const Row&) const = default;
    };
    const Status error = Rejected<Row>{};
    CHECK(error.is<Rejected<Row>>());
    return error;
  }();
  struct Row {
    std::string name;
    bool operator==(const Row&) const = default;
  };
  CHECK_FALSE(numbers.is<Rejected<Row>>());
  CHECK(numbers != Status(Rejected<Row>{}));
}

static_assert(std::is_same_v<decltype(std::declval<Status&>().message()), const std::string&>);
static_assert(std::is_same_v<decltype(std::declval<const Status>().message()), std::string>);
static_assert(std::is_same_v<decltype(Status().message()), std::string>);
static_assert(!std::is_convertible_v<Status, std::any> && !std::is_convertible_v<Status&, std::any> &&
              !std::is_convertible_v<const Status, std::any> &&
              !std::is_convertible_v<const Status&, std::any> && std::is_constructible_v<std::any, Status>);

TEST_CASE("a view of the message lasts while the Status holds the error, whatever its copies do") {
  Status error = upshot::NotFound("no tensor %s", "decoder.layers.12.attention");
  const std::string_view text = error.message();
  CHECK(error.context("loading").message() == "loading: no tensor decoder.layers.12.attention");
  const Status longer = error.context("first").context("second");
  CHECK(longer.message() == "second: first: no tensor decoder.layers.12.attention");
  CHECK(text.data() == error.message().data());
  CHECK(text == "no tensor decoder.layers.12.attention");

  error = std::move(error).context("after %s", text);
  CHECK(error.message() ==
        "after no tensor decoder.layers.12.attention: no tensor decoder.layers.12.attention");
}

TEST_CASE("success and a bare code have lasting messages too") {
  const Status success;
  Status moved = upshot::NotFound("x");
  const Status taken = std::move(moved);
  const upshot::Result<int> unset;
  // NOLINTNEXTLINE(bugprone-use-after-move)
  const std::string_view texts[] = {success.message(), moved.message(), unset.status().message(),
                                    taken.message()};
  CHECK(
      (texts[0].empty() && texts[1] == "(moved from)" && texts[2] == "no value was set" && texts[3] == "x"));
}
