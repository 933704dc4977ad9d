// UnreadErrors: what reads an error, and what only passes it on.
#include <cstdlib>
#include <functional>
#include <thread>

#include "death.h"
#include "support.h"
#include "upshot/interop/c.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"
#include "upshot/log.h"
#include "upshot/testing/audit.h"

namespace reading {

using upshot::Code;
using upshot::Result;
using upshot::Status;
using upshot::testing::UnreadErrors;
using Messages = std::vector<std::string>;

Status error(const char* text = "e") { return upshot::NotFound(text); }
Result<int> failed(const char* text = "e") { return error(text); }

void drop(const auto&... /*unused*/) {}

Messages unread_after(const std::function<void()>& work) {
  const UnreadErrors unread;
  work();
  Messages messages;
  for (const Status& each : unread.errors()) messages.push_back(each.message());
  return messages;
}

Status passed_up(const Status& status) {
  UPSHOT_RETURN_IF_ERROR(status);
  return {};
}

Result<long> tried() { return UPSHOT_TRY(failed()); }

Status compared() {
  UPSHOT_ENSURE_EQ(std::string("a"), "b") << "one " << "two";
  return {};
}

Result<void, NotReady> compared_in_a_closed_set() {
  UPSHOT_ENSURE_EQ(std::string("a"), "b", NotReady{});
  return {};
}

struct Wrapper {
  Status inner;
  static constexpr upshot::ErrorSpec spec{.code = Code::Aborted};
  static std::string describe() { return "wrapper"; }
};

const Messages kNone;
#define READS(...) CHECK(unread_after([] { __VA_ARGS__; }) == kNone)
#define LEAVES(message, ...) CHECK(unread_after([] { __VA_ARGS__; }) == Messages{message})

TEST_CASE("asking anything about an error reads it") {
  READS(drop(error().ok(), error().code(), error().is<NotReady>(), error().as<NotReady>()));
  READS(drop(error().message(), error().to_string(), error().report(), error().summary()));
  READS(drop(error().origin(), error().return_trace(), error().stack_trace(), error().errors()));
  READS(drop(error().cause(), error().root_cause(), std::hash<Status>{}(error())));
  READS(drop(error().fingerprint(), upshot::log_fields(error())));
  READS(drop(error() == error("other"), upshot::format("%v %v", error(), failed())));
  READS(drop(failed().ok(), !failed(), failed().code(), failed().value_or(1)));
  READS(drop(failed() == 1, failed() == failed(), failed() == error(), failed() == NotReady{}));
  READS(error().ignore(), failed().ignore(), Result<void>(error()).ignore());
  READS(upshot::match(error(), [] {}, [](const Status&) {}));
  READS(upshot::match(Result<void, NotReady>(NotReady{}), [] {}, [](const Status&) {}));
  READS(drop(upshot::recover(failed(), [](const Status&) { return 1; })));
  READS(drop(failed().or_else([](const Status&) { return 1; })));
}

TEST_CASE("throwing an error or converting it at a boundary reads it") {
  READS(drop(upshot::to_exception(error())));
  READS(upshot::catching([] { upshot::value_or_throw(failed()); }).ignore());
  READS(upshot::catching([] { upshot::rethrow_original(upshot::catching([] { throw 1; })); }).ignore());
  READS(drop(upshot::to_portable(error()), upshot::to_portable(error(), {})));
  READS(drop(upshot::to_error_code(error())), upshot_status_free(upshot::to_c(error())));
}

TEST_CASE("passing an error on is no reading") {
  LEAVES("e", drop(error()));
  LEAVES("e", drop(passed_up(passed_up(error()))));
  LEAVES("e", drop(tried()));
  LEAVES("e", drop(Result<long>(failed()).status()));
  LEAVES("e", drop(upshot::to_status(failed().error())));
  LEAVES("e", drop(failed().transform([](int x) { return x; }).and_then([](int) { return Status(); })));
  LEAVES("e", drop(upshot::catching([] { return failed(); })));
  LEAVES("e", drop(error().with_stack_trace().with_hop().with_origin({})));
  LEAVES("e", Status status = error(); [[maybe_unused]] const Status copy = status; status = Status());
  LEAVES("e", [[maybe_unused]] Result<int> result = failed(); result = 1);
  LEAVES("not ready", drop(Status(NotReady{})));
  LEAVES("from a peer", drop(upshot::from_portable({.message = "from a peer"})));
}

TEST_CASE("an error that is extended, joined or made a cause hands its duty to the new one") {
  LEAVES("c: e", const Status first = error(); drop(first.context("c")));
  LEAVES("c: e", const Status first = error(); first.ignore(); drop(first.context("c")));
  LEAVES("c: e", drop(failed().context("c").attach(NotReady{}).with_code(Code::Aborted)));
  LEAVES("a; b", const Status a = error("a"); drop(upshot::join(a, failed("b"))));
  LEAVES("a", drop(error("a").caused_by(error("b"))));
  LEAVES("e", drop(error().detached()));
  READS(const Status first = error(); first.context("c").ignore(); drop(passed_up(first)));
  READS(const Status first = error(); passed_up(first).ignore());
  READS(error("a").also(error("b")).caused_by(error("c")).caused_by(error("d")).ignore());
  READS(Status(Wrapper{error()}).ignore());
  READS(const Wrapper wrapper{error()}; Status(wrapper).ignore());
}

TEST_CASE("update and collect read only the errors that they drop") {
  LEAVES("a", Status first; first.update(error("a")); first.update(error("b")));
  LEAVES("a", drop(upshot::collect(std::vector{Result<int>(1), failed("a"), failed("b")})));
}

TEST_CASE("correct code has no unread errors") {
  READS(for (const Status& each : upshot::join(error(), upshot::join(error(), error())).errors()) drop(each));
  READS(compared().ignore(), drop(compared_in_a_closed_set()));
  READS(upshot::from_errno(ENOENT, "a").redacted().ignore());
}

TEST_CASE("an unread error keeps the way that it came") {
  const UnreadErrors unread;
  drop(tried());
  CHECK(unread.errors().at(0).return_trace().size() == 1);
}

TEST_CASE("the newest collector gets the errors of all threads", "[threads]") {
  const UnreadErrors older;
  {
    const UnreadErrors newer;
    const Status shared = error();
    std::vector<std::thread> threads(8);
    for (std::thread& thread : threads) thread = std::thread([shared] { drop(shared.ok(), error()); });
    for (std::thread& thread : threads) thread.join();
    CHECK(newer.errors().size() == 8);
  }
  drop(error());
  CHECK(older.errors().size() == 1);
}

TEST_CASE("with no collector, the report of an unread error goes to stderr", "[fork]") {
  const std::string words = last_words([] {
    drop(error("lost"));
    std::abort();
  });
  CHECK(words.starts_with("upshot: nobody read this error"));
  CHECK(contains(words, "\nNotFoundError: lost\n  at   "));
}

}  // namespace reading
