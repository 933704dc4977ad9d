// What servers that know nothing of Upshot send, and the Retry-After header.
#include <chrono>
#include <ctime>

#include "samples.h"
#include "upshot/interop/http.h"

using upshot::Code;
using upshot::from_problem_json;
using upshot::RetryAfter;
using upshot::Status;

namespace {

bool is_the_typed_error(const Status& error) {
  return upshot::match(
      error, [] { return false; }, [](const WrongByteCount&) { return true; },
      [](const Status&) { return false; });
}

std::string envelope(int number, const char* status, const char* delay = "1.5s") {
  return upshot::format(R"({"error": {"code": %d, "message": "m", "status": "%s", "details": [
      {"@type": "type.googleapis.com/google.rpc.Help", "links": []},
      {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "%s"},
      {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "WRONG_BYTE_COUNT", "domain": "acme.com",
       "metadata": {"provided": "3", "required": "64"}}]}})",
                        number, status, delay);
}

std::optional<RetryAfter> delay_of(std::string_view header, std::string_view body = "") {
  return from_problem_json(503, body, header).as<RetryAfter>();
}

}  // namespace

TEST_CASE("each common shape of body gives its message") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"error": {"message": "too long", "type": "invalid_request_error", "code": null}})", "too long"},
      {R"({"type": "error", "error": {"type": "overloaded", "message": "busy"}})", "busy"},
      {R"({"error": "no model"})", "no model"},
      {R"({"message": "Validation Failed", "errors": [{"field": "title"}]})", "Validation Failed"},
      {R"({"timestamp": "t", "status": 400, "error": "Bad Request", "message": "no id", "path": "/a"})",
       "no id"},
      {R"({"timestamp": "t", "status": 400, "error": "Bad Request", "message": "", "path": "/a"})",
       "Bad Request"},
      {R"({"timestamp": "t", "status": 400, "error": "Bad Request", "path": "/a"})", "Bad Request"},
      {R"({"detail": [{"loc": ["body", "items", 0], "msg": "needed", "input": "secret"}, {"msg": "odd"}]})",
       "body.items.0: needed; odd"},
      {R"({"detail": {"message": "nested"}})", "nested"},
      {R"({"message": ["a is empty", "b is long"], "error": "Bad Request"})", "a is empty; b is long"},
      {R"([{"error": {"message": "streamed"}}])", "streamed"},
      {R"("only a string")", "only a string"},
      {R"({"title": "Title", "message": "an extension"})", "Title"},
      {R"({"error": true, "message": 7})", "HTTP 400 Bad Request"},
      {"bad shape [1, 3] for {x} of <int>\n", "HTTP 400 Bad Request: bad shape [1, 3] for {x} of <int>"},
      {"[ERROR] no room", "HTTP 400 Bad Request: [ERROR] no room"},
      {"[2024-05-01 12:00] key \"a\" is [gone]",
       "HTTP 400 Bad Request: [2024-05-01 12:00] key \"a\" is [gone]"},
      {"42", "HTTP 400 Bad Request: 42"},
  };
  for (const auto& [body, message] : cases) {
    for (const std::string start : {"", "\xef\xbb\xbf", " \r\n"}) {
      CAPTURE(body, start);
      CHECK(from_problem_json(400, start + body).message() == message);
    }
  }
}

TEST_CASE("the report shows a detail that is an object") {
  for (const char* body :
       {R"({"detail": {"reason": "taken"}})", R"({"detail": {"msg": "m", "why": "taken"}})"}) {
    const Status error = from_problem_json(409, body);
    CHECK((contains(error.report(), "taken") && !contains(error.message(), "taken")));
  }
}

TEST_CASE("markup, cut JSON and binary data are no message") {
  using namespace std::string_literals;
  for (const std::string& body :
       {"<html>\r\n<head><title>502 Bad Gateway</title></head>"s, "\xef\xbb\xbf\n<!DOCTYPE html><p>x"s,
        R"([{"trace": "cut)"s, "[\n  1,"s, R"(["a]", "cut)"s, R"([ {"a": "cut)"s, "[[1], [2"s, "[1, 2"s,
        "\x1f\x8b\x08\0\0\0"s, "\xff\xfe{\0}\0"s}) {
    const Status error = from_problem_json(502, body);
    CHECK(error == upshot::Unavailable("HTTP 502 Bad Gateway"));
    CHECK(contains(error.report(), "could not be read"));
  }
}

TEST_CASE("a bad character in a string becomes U+FFFD, and costs nothing else") {
  const std::pair<std::string, const char*> cases[] = {
      {R"(caf\udce9.npy)", "caf\ufffd.npy"},
      {R"(\uD83D)", "\ufffd"},
      {R"(\ud83d\ud83d\ude00\ude00)", "\ufffd\U0001F600\ufffd"},
      {R"(\ud83d\n)", "\ufffd\n"},
      {R"(\\udce9)", R"(\udce9)"},
      {"caf\xe9", "caf\ufffd"},
  };
  for (const auto& [text, message] : cases) {
    CHECK(from_problem_json(404, R"({"detail": ")" + text + R"("})").message() == message);
  }
  for (const char* cut : {R"({"detail": "\)", R"({"detail": "\ud8)", R"({"detail": "\ud800)"}) {
    CHECK(from_problem_json(404, cut).message() == "HTTP 404 Not Found");
  }
}

TEST_CASE("Google's envelope gives its code and typed details") {
  const Status error = from_problem_json(400, envelope(400, "FAILED_PRECONDITION"));
  CHECK(error.to_string() == "PreconditionNotMetError: m");
  CHECK(is_the_typed_error(error));
  CHECK(error.as<RetryAfter>() == RetryAfter{1500});
  CHECK(from_problem_json(403, envelope(403, "RESOURCE_EXHAUSTED")).code() == Code::ResourceExhausted);
  CHECK(from_problem_json(500, envelope(500, "FATAL")).code() == Code::Internal);
  for (const char* status : {"OK", "UNKNOWN", "NEW"}) {
    CHECK(from_problem_json(400, envelope(400, status)).code() == Code::InvalidArgument);
  }

  const auto delay = [](const char* text) {
    return from_problem_json(400, envelope(400, "", text)).as<RetryAfter>();
  };
  CHECK(delay("30s") == RetryAfter{30'000});
  CHECK(delay("0.000000001s") == RetryAfter{1});
  CHECK(delay("-0.5s") == RetryAfter{0});
  for (const char* text : {"", "s", "1", "1.-5s", "1e1s", "1.2.0s", "1.0000000001s", "999999999999999s"})
    CHECK_FALSE(delay(text));
}

TEST_CASE("Google's envelope means the same in a list, after other replies too") {
  const std::string alone = envelope(400, "FAILED_PRECONDITION");
  for (const std::string& body : {"[" + alone + "]", R"([{"text": "a"}, )" + alone + "]"}) {
    const Status error = from_problem_json(400, body);
    CHECK(error.to_string() == "PreconditionNotMetError: m");
    CHECK(is_the_typed_error(error));
    CHECK(error.as<RetryAfter>() == RetryAfter{1500});
  }
}

TEST_CASE("a whole number may be written as a real") {
  CHECK(is_the_typed_error(from_problem_json(400, R"({"upshot": {"error_detail": 0.0, "details": [
      {"domain": "acme.com", "reason": "WRONG_BYTE_COUNT", "fields": {"provided": -3.0, "required": 6.4e1}}]}})")));
  CHECK(from_problem_json(403, R"({"error": {"code": 403.0, "status": "RESOURCE_EXHAUSTED"}})").code() ==
        Code::ResourceExhausted);
}

TEST_CASE("where a proxy has changed the status, the typed error is only attached") {
  for (const std::string& body :
       {envelope(400, "INVALID_ARGUMENT"), upshot::to_problem_json(WrongByteCount{3, 64})}) {
    CHECK(is_the_typed_error(from_problem_json(400, body)));
    const Status error = from_problem_json(502, body);
    CHECK(error.code() == Code::Unavailable);
    CHECK((error.is<WrongByteCount>() && !is_the_typed_error(error)));
  }
}

TEST_CASE("a client's mistake is never Unknown, and the report has its number") {
  for (int status = 400; status < 500; ++status) {
    for (const char* body : {"", R"({"error": "m"})", R"({"detail": "m", "upshot": {"code": "UNKNOWN"}})"}) {
      const Status error = from_problem_json(status, body);
      REQUIRE(error.code() != Code::Unknown);
      REQUIRE(contains(error.report(), "HTTP " + std::to_string(status)));
    }
  }
}

TEST_CASE("a RetryAfter is written in whole seconds, rounded up") {
  const auto header = [](std::int64_t milliseconds) {
    return upshot::retry_after_header(upshot::Unavailable("m").attach(RetryAfter{milliseconds})).value();
  };
  CHECK((header(1) == "1" && header(1000) == "1" && header(1001) == "2"));
  CHECK((header(0) == "0" && header(INT64_MIN) == "0" && header(INT64_MAX) == "9223372036854776"));
  const Status busy = RetryAfter{2000};
  CHECK(upshot::retry_after_header(upshot::join(busy, busy.context("c"))) == "2");
  for (const Status& none :
       {Status(), upshot::Aborted("m").caused_by(busy), upshot::join(busy, upshot::Aborted("m"))}) {
    CHECK_FALSE(upshot::retry_after_header(none));
  }
}

TEST_CASE("Retry-After in seconds takes the place of the body's delay") {
  const std::string body = upshot::to_problem_json(RetryAfter{1500});
  CHECK(delay_of("120") == RetryAfter{120'000});
  CHECK(delay_of(" 0\t", body) == RetryAfter{0});
  CHECK(delay_of("99999999999999999999999") == RetryAfter{9'223'372'036'854'775'000});
  CHECK(upshot::to_portable(from_problem_json(503, body, "3")).details.size() == 1);
  for (const char* header :
       {"", "-1", "1.5", "soon", "Sun, 31 Feb 2094 08:49:37 GMT", "Sun, 06 Nov 2094 25:00:00 GMT",
        "Sun, 06 ovD 2094 08:49:37 GMT", "Sun, 06 Nov 2094 08:49:37 CET"}) {
    CAPTURE(header);
    CHECK(delay_of(header, body) == RetryAfter{1500});
  }
  CHECK(contains(from_problem_json(503, "", "soon").report(), "unreadable Retry-After: soon"));
}

TEST_CASE("Retry-After as a date counts from now, in each of its three forms") {
  constexpr std::int64_t kDay = 86'400;
  for (const std::int64_t ahead : {kDay, 11 * kDay, 21 * kDay, 400 * kDay}) {
    const std::time_t then = std::time(nullptr) + ahead;
    for (const char* form :
         {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"}) {
      char header[64];
      std::strftime(header, sizeof header, form, std::gmtime(&then));
      const std::int64_t seconds = delay_of(header).value().milliseconds / 1000;
      CAPTURE(header);
      CHECK((seconds <= ahead && seconds > ahead - 600));
    }
  }
  for (const char* past :
       {"Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"}) {
    CHECK(delay_of(past) == RetryAfter{0});
  }
}
