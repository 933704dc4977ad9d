// This program links its own generated google.rpc classes, as many users' do, and checks Upshot with them.
#include "upshot/interop/grpc.h"

#include <error_details.pb.h>
#include <status.pb.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "death.h"
#include "loopback.h"
#include "samples.h"

using upshot::Code;
using upshot::Request;
using upshot::RetryAfter;
using upshot::Status;
namespace rpc = google::rpc;

namespace {

constexpr const char* kOwnUrl = "type.googleapis.com/upshot.PortableError";

rpc::Status details_of(const grpc::Status& status) {
  rpc::Status details;
  REQUIRE(details.ParseFromString(status.error_details()));
  return details;
}

template <class Message>
std::optional<Message> find(const grpc::Status& status) {
  const rpc::Status details = details_of(status);
  for (const google::protobuf::Any& any : details.details()) {
    if (Message message; any.UnpackTo(&message)) return message;
  }
  return std::nullopt;
}

google::protobuf::Any raw(const std::string& url, const std::string& value) {
  google::protobuf::Any any;
  any.set_type_url(url);
  any.set_value(value);
  return any;
}

google::protobuf::Any pack(const google::protobuf::Message& message) {
  google::protobuf::Any any;
  REQUIRE(any.PackFrom(message));
  return any;
}

// What a server that knows nothing of Upshot sends. The message inside disagrees with the call's.
grpc::Status foreign(const std::vector<google::protobuf::Any>& anys,
                     grpc::StatusCode code = grpc::NOT_FOUND) {
  rpc::Status details;
  details.set_code(code);
  details.set_message("inner");
  for (const google::protobuf::Any& any : anys) *details.add_details() = any;
  return {code, "outer", details.SerializeAsString()};
}

void check_rules(const grpc::Status& sent) {
  const rpc::Status details = details_of(sent);
  REQUIRE(details.code() == sent.error_code());
  std::string trimmed = details.message();
  trimmed.erase(trimmed.find_last_not_of(' ') + 1).erase(0, trimmed.find_first_not_of(' '));
  REQUIRE(trimmed == sent.error_message());
  std::set<std::string> types;
  for (const google::protobuf::Any& any : details.details()) REQUIRE(types.insert(any.type_url()).second);
  REQUIRE(find<rpc::ErrorInfo>(sent));
  const std::string message = sent.error_message();
  const auto escaped = std::ranges::count_if(message, [](char c) { return c < ' ' || c > '~' || c == '%'; });
  REQUIRE(message.size() + 2 * static_cast<std::size_t>(escaped) + sent.error_details().size() * 4 / 3 <=
          3840);
}

Status over_the_network(const Status& error, upshot::SendOptions options = kTrusted) {
  const grpc::Status sent = upshot::to_grpc(error, options);
  check_rules(sent);
  const LoopbackServer server([&](const std::string& /*method*/) -> const grpc::Status& { return sent; });
  return upshot::from_grpc(call_loopback(server.port(), "Fail"));
}

grpc::Status serve(const upshot::Result<int>& result, int size) {
  UPSHOT_ENSURE_LT(size, 10, upshot::OutOfRange("too large"));
  return UPSHOT_TRY(result) == 1 ? grpc::Status::OK : grpc::Status::CANCELLED;
}

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

// What f writes to stderr, in a process of its own.
template <class F>
std::string stderr_of(F f) {
  return last_words([&] {
    f();
    std::abort();
  });
}

upshot::Result<int> ask(const grpc::Status& reply) {
  UPSHOT_RETURN_IF_ERROR(reply);
  return 1;
}

}  // namespace

TEST_CASE("success is success both ways") {
  CHECK(upshot::to_grpc(Status()).ok());
  CHECK(upshot::to_grpc(Status()).error_details().empty());
  CHECK(upshot::from_grpc(foreign({}, grpc::OK)).ok());
}

TEST_CASE("a client matches the server's typed error") {
  const Status error =
      Status(WrongByteCount{3, 64}).context("100%% caf\u00e9\r\nx-header: %d", 1).attach(Request{7});
  const Status arrived = over_the_network(error);
  CHECK(arrived == error);
  CHECK(upshot::match(
            arrived, [] { return 0; }, [](const WrongByteCount& e) { return e.required; },
            [](const Status&) { return -1; }) == 64);
}

TEST_CASE("any error follows AIP-193 and comes back equal") {
  for (const bool debug : {false, true}) {
    RandomErrors errors(4, {.debug = debug});
    for (int i = 0; i < 300; ++i) {
      const Status error = errors.next(1);
      const grpc::Status sent = upshot::to_grpc(error, debug ? kDebug : kTrusted);
      check_rules(sent);
      const Status back = upshot::from_grpc(sent);
      REQUIRE(back == error);
      REQUIRE(back.as<Request>() == error.as<Request>());
      REQUIRE(back.as<RetryAfter>() == error.as<RetryAfter>());
    }
  }
}

TEST_CASE("details travel as Google's own messages") {
  const grpc::Status sent =
      upshot::to_grpc(Status(WrongByteCount{3, 64}).attach(Request{7}).attach(RetryAfter{1500}));
  CHECK(sent.error_code() == grpc::INVALID_ARGUMENT);
  CHECK(sent.error_message() == "got 3 bytes, need 64");
  CHECK(details_of(sent).details_size() == 3);
  const rpc::ErrorInfo info = find<rpc::ErrorInfo>(sent).value();
  CHECK(info.domain() == "acme.com");
  CHECK(info.reason() == "WRONG_BYTE_COUNT");
  CHECK(info.metadata().at("required") == "64");
  CHECK(find<rpc::RequestInfo>(sent).value().request_id() == "7");
  CHECK(find<rpc::RetryInfo>(sent).value().retry_delay().seconds() == 1);
  CHECK(find<rpc::RetryInfo>(sent).value().retry_delay().nanos() == 500'000'000);
}

TEST_CASE("a member's RetryAfter does not speak for a join") {
  const Status busy = upshot::Unavailable("busy").attach(RetryAfter{2000});
  CHECK(find<rpc::RetryInfo>(upshot::to_grpc(busy)));
  CHECK_FALSE(find<rpc::RetryInfo>(upshot::to_grpc(upshot::join(busy, upshot::DataLoss("torn")))));
}

TEST_CASE("a plain error has a stand-in, which is dropped on the way in") {
  CHECK(find<rpc::ErrorInfo>(upshot::to_grpc(upshot::NotFound("m"))).value().reason() == "NOT_FOUND");
  for (int number = 1; number < 20; ++number) {
    const auto code = static_cast<Code>(number);
    const grpc::Status sent = upshot::to_grpc(Status(code, "m"), kTrusted);
    CHECK(sent.error_code() == (number < 17 ? number : number == 19 ? 3 : 13));
    CHECK(upshot::from_grpc(sent) == Status(code == Code::Fatal ? Code::Internal : code, "m"));
  }
}

TEST_CASE("a foreign server's details are read, and the call's message wins") {
  rpc::ErrorInfo info;
  info.set_domain("acme.com");
  info.set_reason("SHARD");
  (*info.mutable_metadata())["name"] = "eu-1";
  rpc::RetryInfo retry;
  retry.mutable_retry_delay()->set_nanos(1);
  rpc::DebugInfo debug;
  debug.add_stack_entries("main.go:12");
  const Status error = upshot::from_grpc(foreign({pack(info), pack(retry), pack(debug)}));
  CHECK(error.to_string() == "NotFoundError: outer");
  CHECK(error.as<Shard>().value().name == "eu-1");
  CHECK(error.as<RetryAfter>() == RetryAfter{1});
  CHECK(contains(error.report(), "peer main.go:12"));
  CHECK_FALSE(contains(upshot::to_grpc(error, kTrusted).error_details(), "main.go"));
  CHECK(contains(upshot::to_grpc(error, kDebug).error_details(), "main.go"));
}

TEST_CASE("details with another code than the call's are only attached") {
  const grpc::Status sent = upshot::to_grpc(WrongByteCount{3, 64});
  rpc::Status without_code = details_of(sent);
  without_code.clear_code();
  for (const grpc::Status& changed :
       {grpc::Status(grpc::UNAVAILABLE, "stale", sent.error_details()),
        grpc::Status(grpc::INVALID_ARGUMENT, "stale", without_code.SerializeAsString())}) {
    const Status error = upshot::from_grpc(changed);
    CHECK(error == Status(static_cast<Code>(changed.error_code()), "stale").attach(WrongByteCount{3, 64}));
    CHECK(upshot::match(
              error, [] { return 0; }, [](const WrongByteCount&) { return 1; },
              [](const Status&) { return 2; }) == 2);
  }
}

TEST_CASE("the call's message has no space at either end, and the details have the exact one") {
  for (const auto& [exact, shown] : {std::pair{"  a b ", "a b"}, {" ", ""}, {"\ta\n", "\ta\n"}}) {
    const Status error = upshot::NotFound(exact);
    CHECK(upshot::to_grpc(error, kTrusted).error_message() == shown);
    CHECK(details_of(upshot::to_grpc(error, kTrusted)).message() == exact);
    CHECK(over_the_network(error) == error);
  }
}

TEST_CASE("max_bytes replaces the limit of the trailers, and the public gets nothing that is relayed") {
  const Status error = Status(WrongByteCount{3, 64}).context(std::string(2500, 'x'));
  CHECK(upshot::from_grpc(upshot::to_grpc(error, kTrusted)) != error);
  CHECK(upshot::from_grpc(upshot::to_grpc(error, {.to = upshot::Audience::Trusted, .max_bytes = 6144})) ==
        error);
  CHECK(upshot::from_grpc(upshot::to_grpc(error, {.to = upshot::Audience::Trusted, .max_bytes = 1})) ==
        upshot::InvalidArgument(std::string(119, 'x') + "... [cut]"));
  const Status relayed = upshot::from_grpc(foreign({raw("acme.com/x.Y", "secret")}));
  CHECK(upshot::to_grpc(relayed).error_details() ==
        upshot::to_grpc(upshot::NotFound("NotFoundError")).error_details());
}

TEST_CASE("details are read by protobuf's rules for groups, repeats and wide numbers") {
  using namespace std::string_literals;
  const std::string group = "\x4b\x08\x01\x53\x54\x4c";
  // Two pieces of one delay: 2 seconds, and 5,000,000 nanoseconds with bit 32 set.
  const std::string retry = "\x0a\x02\x08\x02" + group + "\x0a\x06\x10\xc0\x96\xb1\x82\x10";
  const std::string debug = "\x12\x03old\x12\x03new";
  rpc::RetryInfo parsed;
  REQUIRE((parsed.ParseFromString(retry) && parsed.retry_delay().nanos() == 5'000'000));
  const std::string details =
      group +
      foreign({raw("x/google.rpc.RetryInfo", retry), raw("x/google.rpc.DebugInfo", debug)}).error_details();
  const Status error = upshot::from_grpc({grpc::NOT_FOUND, "m", details});
  CHECK(error.as<RetryAfter>() == RetryAfter{2005});
  CHECK((contains(error.report(), "peer new") && !contains(error.report(), "peer old")));
}

TEST_CASE("a request id is a number only if that loses nothing") {
  const auto read = [](const std::string& id) {
    rpc::RequestInfo info;
    info.set_request_id(id);
    return upshot::from_grpc(foreign({pack(info)})).as<Request>().value();
  };
  CHECK(read("42") == Request{42});
  for (const char* name : {"", "req-1", "007", "-1", "18446744073709551615", "18446744073709551616"})
    CHECK(read(name) == Request{.name = name});
}

TEST_CASE("a delay is never negative, and one that no Duration holds is ignored") {
  const auto read = [](std::int64_t seconds) {
    rpc::RetryInfo info;
    info.mutable_retry_delay()->set_seconds(seconds);
    return upshot::from_grpc(foreign({pack(info)})).as<RetryAfter>();
  };
  CHECK(read(-5) == RetryAfter{0});
  CHECK_FALSE(read(INT64_MAX));
  CHECK_FALSE(read(INT64_MIN));
}

TEST_CASE("details of other types pass through a relay unchanged, but not through redacted()") {
  rpc::BadRequest bad;
  bad.add_field_violations()->set_field("email");
  rpc::RequestInfo request;
  request.set_request_id("r");
  request.set_serving_data("opaque");
  const std::string binary("\0\xff\x80", 3);
  const Status error = upshot::from_grpc(foreign({pack(bad), raw("acme.com/x.Y", binary), pack(request)}));

  const grpc::Status relayed = upshot::to_grpc(error.context("relaying"), kTrusted);
  check_rules(relayed);
  CHECK(find<rpc::BadRequest>(relayed).value().SerializeAsString() == bad.SerializeAsString());
  CHECK(find<rpc::RequestInfo>(relayed).value().SerializeAsString() == request.SerializeAsString());
  CHECK(contains(relayed.error_details(), raw("acme.com/x.Y", binary).SerializeAsString()));

  const grpc::Status redacted = upshot::to_grpc(error.redacted(), kTrusted);
  CHECK(details_of(redacted).details_size() == 2);
  CHECK(find<rpc::RequestInfo>(redacted).value().serving_data().empty());
}

TEST_CASE("causes, hints, paths and stacks leave only for Audience::Debug") {
  const Status error = failed_check().caused_by(upshot::DataLoss("disk 7")).with_stack_trace();
  const grpc::Status plain = upshot::to_grpc(error, kTrusted);
  CHECK(plain.error_message() == "bad rank");
  CHECK(plain.error_details() == upshot::to_grpc(upshot::InvalidArgument("bad rank")).error_details());

  const rpc::DebugInfo info = find<rpc::DebugInfo>(upshot::to_grpc(error, kDebug)).value();
  CHECK(contains(info.stack_entries(0), "samples.cc:"));
  CHECK(info.detail() == "expected rank == 4, but got 3 and 4; caused by DataLossError: disk 7");
  CHECK(over_the_network(error, kDebug) == error);
}

TEST_CASE("a peer cannot send Fatal") {
  const upshot::PortableError fatal{.code = Code::Fatal};
  const std::string bytes =
      upshot::to_bytes({.code = Code::Fatal, .cause = {fatal}, .joined = {fatal, fatal}});
  const Status error = upshot::from_grpc(foreign({raw(kOwnUrl, bytes)}, grpc::INTERNAL));
  CHECK(error.code() == Code::Internal);
  CHECK(error.cause().code() == Code::Internal);
  CHECK(error.errors().size() == 2);
  CHECK_FALSE(holds_fatal(error));
  CHECK(upshot::from_grpc({static_cast<grpc::StatusCode>(17), "m"}).code() == Code::Unknown);
}

TEST_CASE("a peer cannot make a relay send a second copy of a known type") {
  for (const char* url : {kOwnUrl, "x/google.rpc.ErrorInfo", "google.rpc.DebugInfo"}) {
    const std::string bytes =
        upshot::to_bytes({.details = {{"upshot", "GRPC_DETAIL", {{"type_url", url}, {"value", ""}}}}});
    const grpc::Status relayed = upshot::to_grpc(upshot::from_grpc(foreign({raw(kOwnUrl, bytes)})), kTrusted);
    check_rules(relayed);
    CHECK(details_of(relayed).details_size() == 2);
  }
}

TEST_CASE("garbled, cut, huge or deep details leave the call's code and message") {
  const std::string whole = golden("grpc_details.hex");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const Status cut = upshot::from_grpc({grpc::ABORTED, "m", whole.substr(0, size)});
    REQUIRE(cut.code() == Code::Aborted);
    REQUIRE(cut.message() == "m");
  }
  upshot::PortableError deep;
  for (int i = 0; i < 100; ++i) deep = {.cause = {deep}};
  const std::pair<grpc::Status, const char*> cases[] = {
      {{grpc::NOT_FOUND, "outer", "\xff\xff"}, "garbled details"},
      {foreign({raw("a/b", std::string(256 << 10, 'x'))}), "over 256 KiB"},
      {foreign({raw(kOwnUrl, upshot::to_bytes(deep))}), "errors nested over 100 deep"},
      {foreign({raw(kOwnUrl, "\xff")}), "unreadable upshot.PortableError"},
      {foreign({raw("x/google.rpc.ErrorInfo", "\x1a\x01\x0a")}), "unreadable google.rpc.ErrorInfo"},
  };
  for (const auto& [status, note] : cases) {
    CHECK(upshot::from_grpc(status) == upshot::NotFound("outer"));
    CHECK(contains(upshot::from_grpc(status).report(), note));
  }
}

TEST_CASE("a 200 KB message arrives cut, with its code and details") {
  for (const std::string_view piece : {"x", "%", "\U0001F600", "\xff"}) {
    std::string text;
    while (text.size() < 200'000) text += piece;
    const Status arrived = over_the_network(
        Status(WrongByteCount{3, 64}).context(text).attach(Request{7}).attach(Shard{"eu-1"}), kDebug);
    CHECK(arrived.code() == Code::InvalidArgument);
    CHECK(arrived.message().ends_with("... [cut]"));
    CHECK(arrived.message().size() > (piece == "x" ? 1400 : 700));
    CHECK(arrived.as<WrongByteCount>().value().required == 64);
    CHECK(arrived.as<Request>() == Request{7});
    CHECK(arrived.is<Shard>());
  }
}

TEST_CASE("a detail that cannot fit alone takes nothing else with it") {
  const Status error = Status(WrongByteCount{3, 64}).caused_by(upshot::DataLoss("disk"));
  CHECK(over_the_network(error.attach(Shard{std::string(10'000, 's')}), kDebug) == error);
  const Status arrived = over_the_network(OverQuota{std::string(10'000, 'u'), 0, 0, 0, false, Tier::Free});
  CHECK(arrived.code() == Code::ResourceExhausted);
  CHECK_FALSE(arrived.is<OverQuota>());
}

TEST_CASE("causes and joined errors are cut before the message, with a mark") {
  const Status padded = with_causes(99).context(std::string(500, 'x'));
  const Status chain = over_the_network(padded, kDebug);
  CHECK(chain.message() == padded.message());
  CHECK(chain.cause().message() == "layer 97");
  CHECK(chain.root_cause().message() == "[more errors were cut]");

  const Status batch = upshot::join(std::vector<Status>(50, WrongByteCount{3, 64}));
  const Status arrived = over_the_network(batch);
  CHECK(arrived.message() == batch.message());
  CHECK(arrived.is<WrongByteCount>());
  CHECK(arrived.errors().back().message() == "[more errors were cut]");
}

TEST_CASE("of too many details, the typed error, the Request and the newest stay") {
  Status error = Status(WrongByteCount{3, 64}).attach(Request{7});
  for (int i = 0; i < 1000; ++i) error = error.attach(Shard{std::to_string(i)});
  const Status arrived = over_the_network(error);
  CHECK(arrived.message() == "got 3 bytes, need 64");
  CHECK(arrived.is<WrongByteCount>());
  CHECK(arrived.as<Request>() == Request{7});
  CHECK(arrived.as<Shard>().value().name == "999");
}

TEST_CASE("the macros take and return a grpc::Status") {
  CHECK(serve(1, 0).ok());
  CHECK(serve(1, 10).error_message() == "too large");
  CHECK(ask(grpc::Status::OK) == upshot::Result<int>(1));
  const Status error = ask(serve(WrongByteCount{3, 64}, 0)).status();
  CHECK(error == Status(WrongByteCount{3, 64}));
  CHECK(error.return_trace().size() == 1);
}

TEST_CASE("a macro in a handler sends the client no private text, fields or peer's details") {
  const Status peers = upshot::from_grpc(foreign({raw("acme.com/x.Y", "secret")}));
  const Status ours = upshot::DataLoss("secret").attach(Shard{"secret"}).attach(Request{7});
  const LoopbackServer server(
      [&](const std::string& method) { return serve(method == "Ours" ? ours : peers, 0); });
  const grpc::Status reply = call_loopback(server.port(), "Ours");
  CHECK_FALSE(contains(reply.error_details(), "secret"));
  CHECK(upshot::to_portable(upshot::from_grpc(reply)) ==
        upshot::PortableError{
            .code = Code::DataLoss,
            .message = "DataLossError",
            .details = {{"acme.com", "SHARD"},
                        {"upshot", "REQUEST", {{"id", "7"}, {"error_code", "0"}, {"name", ""}}}}});
  CHECK(upshot::from_grpc(call_loopback(server.port(), "Peers")) == upshot::NotFound("NotFoundError"));
}

TEST_CASE("a macro reports each fault whose message it withholds, once for all threads", "[fork]") {
  const std::string printed = stderr_of([] {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int i = 0; i < 4; ++i)
      threads.emplace_back([i] { serve(upshot::Internal("disk %d is full", i), 0); });
    threads.clear();
    const Status mistake = upshot::NotFound("no user");
    serve(mistake, 0);
    serve(upshot::join(mistake, upshot::join(mistake, upshot::Aborted("a"))).with_code(Code::NotFound), 0);
    const Status inner =
        upshot::join(upshot::NotFound("no key"), upshot::from_grpc({grpc::NOT_FOUND, "theirs"}));
    serve(upshot::join(upshot::NotFound("no row"), inner.context("c")), 0);
  });
  CHECK(count_of(printed, "upshot: a gRPC reply withheld") == 2);
  CHECK(count_of(printed, "InternalError: disk ") == 1);
  CHECK(contains(printed, "theirs"));
  CHECK_FALSE(contains(printed, "no user"));
}

TEST_CASE("after more faults than it can remember, a macro still reports a new one once", "[fork]") {
  const std::string printed = stderr_of([] {
    for (int line = 1; line <= 1100; ++line) {
      const Status error = Status(Code::Internal, std::to_string(line)).with_origin({"a.cc", line, "f"});
      for (int repeat = 0; repeat < 2; ++repeat) serve(error, 0);
    }
  });
  CHECK(count_of(printed, "InternalError: ") == 1100);
  CHECK(contains(printed, "InternalError: 1100\n"));
}

TEST_CASE("set_grpc_reply takes the place of the public form and of the report", "[fork]") {
  const auto trusting = +[](const Status& error) { return upshot::to_grpc(error, kTrusted); };
  CHECK(upshot::set_grpc_reply(trusting) == nullptr);
  CHECK(serve(upshot::Internal("ours"), 0).error_message() == "ours");
  CHECK(stderr_of([] { serve(upshot::Internal("unreported"), 0); }).empty());
  CHECK(upshot::to_grpc(upshot::Internal("ours")).error_message() == "InternalError");
  CHECK(upshot::set_grpc_reply(nullptr) == trusting);
  CHECK(serve(upshot::Internal("ours"), 0).error_message() == "InternalError");
}

TEST_CASE("a reply function that succeeds, throws or uses a macro gives the default reply") {
  for (const auto reply : {+[](const Status&) { return grpc::Status(); },
                           +[](const Status&) -> grpc::Status { throw std::runtime_error("no log"); },
                           +[](const Status& error) { return serve(error, 0); }}) {
    upshot::set_grpc_reply(reply);
    CHECK(upshot::from_grpc(serve(upshot::Internal("ours"), 0)) == upshot::Internal("InternalError"));
  }
  upshot::set_grpc_reply(nullptr);
}

TEST_CASE("the golden details are read") {
  const Status error =
      upshot::from_grpc({grpc::INVALID_ARGUMENT, golden_error().message, golden("grpc_details.hex")});
  CHECK(error == upshot::from_portable(golden_error()));
  CHECK(contains(error.report(), "load.cc:12"));
}

TEST_CASE("the limit counts three bytes for each byte that gRPC percent-encodes") {
  for (const auto& [odd, extra] : {std::pair{"x", 0U}, {"%", 2U}, {"\n", 2U}, {"\xc3\xa9", 4U}}) {
    for (const std::size_t at : {0U, 7U, 8U, 299U, 300U}) {
      const std::string text = std::string(300, 'x').insert(at, odd);
      const Status error = upshot::NotFound("%s", text);
      const std::size_t size =
          text.size() + extra + (upshot::to_grpc(error).error_details().size() + 2) / 3 * 4;
      CHECK(upshot::to_grpc(error, {.max_bytes = size}).error_message() == text);
      const grpc::Status cut = upshot::to_grpc(error, {.max_bytes = size - 1});
      CHECK(cut.error_message().ends_with("... [cut]"));
      CHECK(contains(cut.error_details(), cut.error_message()));
    }
  }
}
