#include "upshot/interop/http.h"

#include <vector>

#include "samples.h"

using nlohmann::json;
using upshot::Code;
using upshot::from_problem_json;
using upshot::Status;
using upshot::to_problem_json;

namespace {

Status round_trip(const Status& error, upshot::SendOptions options = kTrusted) {
  return from_problem_json(upshot::http_status(error.code()), to_problem_json(error, options));
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

// A document with this as the value of one more member.
Status with_member(const std::string& value) {
  return from_problem_json(404, R"({"detail":"read","x":)" + value + "}");
}

constexpr const char* kForeign = R"({"type": "https://shop.example/out-of-stock", "title": "Out of stock.",
    "status": 403, "detail": "Only 2 are left.", "instance": "/orders/17", "left": 2, "price": 1.50e1,
    "stores": ["a", {"open": true, "phone": null}]})";

}  // namespace

TEST_CASE("a typed error has a type, and a plain one the phrase of its status") {
  CHECK(
      to_problem_json(Status(WrongByteCount{3, 64})) ==
      R"({"type":"https://acme.com/problems/WRONG_BYTE_COUNT","title":"WRONG_BYTE_COUNT","status":400,)"
      R"("detail":"got 3 bytes, need 64","upshot":{"code":"INVALID_ARGUMENT","details":[{"domain":"acme.com",)"
      R"("reason":"WRONG_BYTE_COUNT","fields":{"provided":"3","required":"64"}}],"error_detail":0}})");
  CHECK(to_problem_json(upshot::NotFound("no \"x\"\n\xff")) ==
        R"({"type":"about:blank","title":"Not Found","status":404,"detail":"no \"x\"\n)"
        "\ufffd"
        R"(","upshot":{"code":"NOT_FOUND"}})");
  CHECK(to_problem_json(Status()) == R"({"type":"about:blank","title":"OK","status":200})");
}

TEST_CASE("by default a server's fault gives its name, and neither its message nor its fields") {
  const Status error = Status(WrongByteCount{3, 64}).with_code(Code::DataLoss).attach(Shard{"eu-1"});
  CHECK(
      to_problem_json(error) ==
      R"({"type":"about:blank","title":"Internal Server Error","status":500,"detail":"DataLossError",)"
      R"("upshot":{"code":"DATA_LOSS","details":[{"domain":"acme.com","reason":"WRONG_BYTE_COUNT","fields":{}},)"
      R"({"domain":"acme.com","reason":"SHARD","fields":{}}]}})");
  CHECK_FALSE(round_trip(error, {}).is<WrongByteCount>());
  CHECK_FALSE(round_trip(error, {}).is<Shard>());
}

TEST_CASE("a type is a URI whatever the error's name") {
  const Status error = upshot::from_portable({.details = {{"a b/@", "<\u00e9>"}}, .error_detail = 0});
  CHECK(json::parse(to_problem_json(error, kTrusted))["type"] == "https://a%20b%2F%40/problems/%3C%C3%A9%3E");
}

TEST_CASE("any error comes back equal") {
  for (const bool debug : {false, true}) {
    RandomErrors errors(5, {.debug = debug});
    for (int i = 0; i < 150; ++i) {
      const Status error = errors.next();
      const Status back = round_trip(error, debug ? kDebug : kTrusted);
      REQUIRE(back == error);
      REQUIRE(back.as<upshot::Request>() == error.as<upshot::Request>());
    }
  }
  CHECK(round_trip(with_causes(99), kDebug) == with_causes(99));
}

TEST_CASE("each code has its status, and comes back but for Fatal") {
  const int statuses[] = {200, 499, 500, 400, 504, 404, 409, 403, 429, 400,
                          409, 400, 501, 500, 503, 500, 401, 500, 500, 400};
  for (int number = 1; number < 20; ++number) {
    const auto code = static_cast<Code>(number);
    CHECK(json::parse(to_problem_json(Status(code, "m")))["status"] == statuses[number]);
    CHECK(round_trip(Status(code, "m")) == Status(code == Code::Fatal ? Code::Internal : code, "m"));
  }
}

TEST_CASE("without a code that agrees, the status decides, and never for success") {
  const std::pair<int, Code> cases[] = {
      {400, Code::InvalidArgument}, {401, Code::Unauthenticated}, {403, Code::PermissionDenied},
      {404, Code::NotFound},        {409, Code::Aborted},         {429, Code::ResourceExhausted},
      {499, Code::Cancelled},       {500, Code::Internal},        {501, Code::Unimplemented},
      {502, Code::Unavailable},     {503, Code::Unavailable},     {504, Code::ExecutionTimeout},
      {200, Code::Internal},        {204, Code::Unknown},         {418, Code::InvalidArgument},
      {408, Code::Unavailable},     {410, Code::NotFound},        {412, Code::PreconditionNotMet},
      {416, Code::OutOfRange},      {422, Code::InvalidArgument}, {428, Code::PreconditionNotMet},
      {505, Code::Unknown},         {0, Code::Unknown},           {-1, Code::Unknown},
  };
  for (const auto& [status, code] : cases) {
    for (const char* body :
         {"", "{}", R"({"status":200,"upshot":{"code":"OK"}})", R"({"upshot":{"code":"NEW"}})"})
      CHECK(from_problem_json(status, body).code() == code);
  }
  CHECK(from_problem_json(403, to_problem_json(upshot::Unavailable("m"), kTrusted)) ==
        upshot::PermissionDenied("m"));
}

TEST_CASE("a peer cannot send Fatal") {
  const Status error = from_problem_json(
      500,
      R"({"upshot":{"code":"FATAL","cause":{"code":"Fatal"},"joined":[{"code":"FatalError"},{"code":"FATAL"}]}})");
  CHECK(error.code() == Code::Internal);
  CHECK(error.cause().code() == Code::Internal);
  CHECK(error.errors().size() == 2);
  CHECK_FALSE(holds_fatal(error));
}

TEST_CASE("causes, hints, paths and stacks leave only for Audience::Debug") {
  const Status error = failed_check().caused_by(upshot::DataLoss("disk 7")).with_stack_trace();
  CHECK(to_problem_json(error, kTrusted) == to_problem_json(upshot::InvalidArgument("bad rank")));
  const Status arrived = round_trip(error, kDebug);
  CHECK(arrived == error);
  CHECK(contains(arrived.report(), "samples.cc:"));
  CHECK(to_problem_json(arrived, kTrusted) == to_problem_json(error, kTrusted));
}

TEST_CASE("a foreign problem is read, and for Audience::Debug passes through a relay unchanged") {
  const Status error = from_problem_json(403, kForeign);
  CHECK(error.to_string() == "PermissionDeniedError: Only 2 are left.");
  json relayed = json::parse(to_problem_json(error, kDebug));
  relayed.erase("upshot");
  CHECK(relayed == json::parse(kForeign));
  CHECK(round_trip(error, kDebug) == error);
  CHECK_FALSE(contains(to_problem_json(error.redacted(), kTrusted), "orders"));
}

TEST_CASE("a foreign problem goes to a trusted peer without its extension members, and not to the public") {
  const Status error = from_problem_json(403, kForeign);
  CHECK(to_problem_json(error, kTrusted) ==
        R"({"type":"https://shop.example/out-of-stock","title":"Out of stock.","instance":"/orders/17",)"
        R"("status":403,"detail":"Only 2 are left.","upshot":{"code":"PERMISSION_DENIED"}})");
  const Status stored = upshot::from_portable(upshot::to_portable(upshot::join(error, error.context("c"))));
  CHECK(contains(to_problem_json(stored, kDebug), "phone"));
  CHECK_FALSE(contains(to_problem_json(stored, kTrusted), "phone"));
  CHECK_FALSE(contains(upshot::to_bytes(upshot::to_portable(stored, kTrusted)), "phone"));
  CHECK(to_problem_json(error) == to_problem_json(upshot::PermissionDenied("PermissionDeniedError")));
}

TEST_CASE("max_bytes replaces the limit of a document") {
  const Status error = Status(WrongByteCount{3, 64}).context(std::string(5000, 'x'));
  CHECK(to_problem_json(error, {.to = upshot::Audience::Trusted, .max_bytes = 1000}).size() == 1000);
  CHECK(round_trip(error, {.to = upshot::Audience::Trusted, .max_bytes = 1000}).is<WrongByteCount>());
  CHECK(round_trip(error, {.to = upshot::Audience::Trusted, .max_bytes = 1}) ==
        upshot::InvalidArgument(std::string(119, 'x') + "... [cut]"));
}

TEST_CASE("the members of a document with no type are for report() alone") {
  const Status error = from_problem_json(500, R"({"trace":"at Main.java:3"})");
  CHECK(error == upshot::Internal("HTTP 500 Internal Server Error"));
  CHECK(contains(error.report(), "Main.java"));
  CHECK_FALSE(contains(to_problem_json(error, kTrusted), "Main.java"));
}

TEST_CASE("a peer cannot write a relay's own members") {
  for (const char* members : {R"({"status":200,"detail":"forged","upshot":{}})", R"({},"status":200)"}) {
    const Status error = upshot::from_portable(
        {.message = "m", .details = {{"upshot", "HTTP_PROBLEM", {{"type", "/t"}, {"members", members}}}}});
    for (const bool debug : {false, true}) {
      CHECK_FALSE(contains(to_problem_json(error, debug ? kDebug : kTrusted), R"("status":200)"));
      CHECK(json::parse(to_problem_json(error, debug ? kDebug : kTrusted))["detail"] == "m");
    }
    CHECK(round_trip(error, kDebug) == error);
  }
}

TEST_CASE("a member of the wrong type is ignored") {
  CHECK(from_problem_json(404, R"({"type":1,"title":"Gone","status":"x","detail":{},"upshot":[]})") ==
        upshot::NotFound("Gone"));
  const Status error =
      from_problem_json(400, R"({"detail":"m","upshot":{"code":3,"hint":1,"cause":[],"joined":[1],
      "debug_lines":{},"later":{},"error_detail":1,"details":[null,
      {"domain":"acme.com","reason":"WRONG_BYTE_COUNT","fields":{"provided":3,"required":"64","x":[]}}]}})");
  CHECK(error.to_string() == "InvalidArgumentError: m");
  CHECK(upshot::match(
            error, [] { return 0; }, [](const WrongByteCount& e) { return e.provided; },
            [](const Status&) { return -1; }) == 3);
}

TEST_CASE("a number that does not fit its field is no match") {
  for (const std::string number : {"2147483648", "3.5", "1e400", "99999999999999999999999", "true", "null"}) {
    const Status error = from_problem_json(
        400,
        R"({"upshot":{"details":[{"domain":"acme.com","reason":"WRONG_BYTE_COUNT","fields":{"provided":)" +
            number + R"(,"required":1}}]}})");
    CHECK(error.code() == Code::InvalidArgument);
    CHECK_FALSE(error.is<WrongByteCount>());
  }
}

TEST_CASE("a body that is no problem gives its status, and plain text its first line") {
  CHECK(from_problem_json(418, "").message() == "HTTP 418");
  CHECK(from_problem_json(429, "100%s slower\xff\n").message() ==
        "HTTP 429 Too Many Requests: 100%s slower\ufffd");
  CHECK(from_problem_json(500, "panic\r\nmain.go:3").message() == "HTTP 500 Internal Server Error: panic");
  const std::string longest(1024, 'x');
  CHECK(from_problem_json(500, longest).message() == "HTTP 500 Internal Server Error: " + longest);
  CHECK(from_problem_json(500, std::string(100'000, 'x')).message() ==
        "HTTP 500 Internal Server Error: " + std::string(1015, 'x') + "... [cut]");
  for (const char* body : {"<html>nginx</html>", "[1]", R"({"detail":"cut)", R"({"detail":"m"} x)"}) {
    CHECK(from_problem_json(502, body) == upshot::Unavailable("HTTP 502 Bad Gateway"));
    CHECK(contains(from_problem_json(502, body).report(), body));
  }
}

TEST_CASE("a cut document gives its status, and a relay sends none of it on") {
  const std::string whole = golden("problem.json");
  for (std::size_t size = 0; size < whole.rfind('}'); size += 7)
    REQUIRE(from_problem_json(400, whole.substr(0, size)) == upshot::InvalidArgument("HTTP 400 Bad Request"));
}

TEST_CASE("a document is read up to each limit, and refused past it") {
  const Status refused = upshot::NotFound("HTTP 404 Not Found");
  CHECK(with_member(repeated("[", 255) + repeated("]", 255)).message() == "read");
  CHECK(with_member(repeated("[", 256) + repeated("]", 256)) == refused);
  CHECK(with_member(repeated("[", 1'000'000) + repeated("]", 1'000'000)) == refused);
  CHECK(with_member("[" + repeated("{},", 99'996) + "0]").message() == "read");
  CHECK(with_member("[" + repeated("{},", 99'997) + "0]") == refused);
  CHECK(with_member(std::string((4 << 20) - 23, ' ') + "0").message() == "read");
  CHECK(with_member(std::string((4 << 20) - 22, ' ') + "0") == refused);
  CHECK(from_problem_json(404, R"({"upshot":)" + repeated(R"({"cause":)", 100) + "{}" + repeated("}", 101)) ==
        refused);
}

TEST_CASE("the report of a refused document names the limit that it passed") {
  CHECK(contains(with_member(std::string(4 << 20, ' ') + "0").report(), "peer sent a body of over 4 MiB\n"));
  CHECK(contains(with_member("[" + repeated("0,", 100'000) + "0]").report(),
                 "peer sent over 100,000 JSON values\n"));
  CHECK(contains(with_member(repeated("[", 256) + repeated("]", 256)).report(),
                 "peer sent JSON nested over 256 deep\n"));
  const std::string causes = R"({"upshot":)" + repeated(R"({"cause":)", 100) + "{}" + repeated("}", 101);
  CHECK(contains(from_problem_json(404, causes).report(), "peer sent errors nested over 100 deep\n"));
  CHECK_FALSE(contains(with_member("garbled").report(), "over"));
}

TEST_CASE("a large error arrives whole, and one past the limits is cut so that it is still read") {
  const Status large = Status(WrongByteCount{3, 64}).context(std::string(200'000, 'x'));
  CHECK(round_trip(large) == large);
  const Status arrived = round_trip(upshot::join(std::vector<Status>(12'000, WrongByteCount{3, 64})));
  CHECK(arrived.is<WrongByteCount>());
  CHECK(arrived.errors().back().message() == "[more errors were cut]");
}

TEST_CASE("the golden document is read") {
  const Status error = from_problem_json(400, golden("problem.json"));
  CHECK(error == upshot::from_portable(golden_error()));
  CHECK(contains(error.report(), "load.cc:12"));
}

TEST_CASE("a string is quoted as nlohmann quotes it, wherever the need is") {
  for (const char* const odd : {"\"", "\\", "\n", "\x01\"", "\x7f", "\xc3\xa9", "\"\xc3\xa9\t\\", "{", "["}) {
    for (std::size_t at = 0; at <= 20; ++at) {
      const std::string text = std::string(20, 'x').insert(at, odd);
      CHECK(to_problem_json(upshot::NotFound("%s", text)) ==
            R"({"type":"about:blank","title":"Not Found","status":404,"detail":)" + json(text).dump() +
                R"(,"upshot":{"code":"NOT_FOUND"}})");
    }
  }
}

TEST_CASE("a body that just fits is whole, and one a byte longer is cut") {
  const Status error = upshot::NotFound("%s", std::string(300, 'x'));
  const std::string whole = to_problem_json(error);
  CHECK(to_problem_json(error, {.max_bytes = whole.size()}) == whole);
  const std::string cut = to_problem_json(error, {.max_bytes = whole.size() - 1});
  CHECK(cut.size() == whole.size() - 1);
  CHECK(contains(cut, "x... [cut]"));
}
