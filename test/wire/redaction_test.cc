// A secret is planted in each position that holds a value, and each form of the redacted error is searched.
#include <functional>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "remote/samples.h"
#include "upshot/exception.h"
#include "upshot/interop/grpc.h"
#include "upshot/interop/http.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Status;

namespace {

// It is planted as a number too. Text this long survives in base64 as one of three runs.
constexpr int kNumber = 918273645;
const std::string kSecret = "918273645";
constexpr const char* kTraces[] = {"918273645", "OTE4MjczNjQ1", "kxODI3MzY0", "5MTgyNzM2ND"};

struct Described {
  std::vector<int> numbers;
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const { return upshot::format("numbers %v", numbers); }
};

struct Streamed {
  friend std::ostream& operator<<(std::ostream& out, Streamed) { return out << kSecret; }
};

template <class T>
Status compare(const T& value, const Status& error) {
  UPSHOT_ENSURE_EQ(value, T(), error);
  return upshot::Ok();
}

Status nested_exceptions() {
  try {
    throw std::runtime_error(kSecret);
  } catch (...) {
    return upshot::catching([] { std::throw_with_nested(std::logic_error("outer")); });
  }
}

Status from_a_peer(const upshot::PortableError& error) { return upshot::from_portable(error, Code::Unknown); }

std::vector<Status> secret_roots() {
  return {
      upshot::NotFound("%s", kSecret),
      upshot::NotFound("%-20.12s", kSecret.c_str()),
      upshot::NotFound("%2$d %1$s", upshot::safe("shown"), kNumber),
      upshot::NotFound("%.0f", double{kNumber}),
      upshot::NotFound("%v %v", Streamed{}, std::vector{kNumber}),
      upshot::NotFound("%s", upshot::Aborted("%d", upshot::safe(kNumber))),
      upshot::NotFound(kSecret),
      WrongByteCount{kNumber, 1},
      NoSuchKey{kSecret},
      Shard{kSecret},
      Described{{kNumber}},
      upshot::RetryAfter{kNumber},
      upshot::from_errno(kNumber, "opening"),
      upshot::catching([] { throw std::runtime_error(kSecret); }),
      upshot::catching([] { throw std::system_error(kNumber, std::generic_category(), kSecret); }),
      upshot::catching([] { throw int{kNumber}; }),
      nested_exceptions(),
      from_a_peer({.message = kSecret, .hint = kSecret, .debug_lines = {kSecret}}),
      from_a_peer({.details = {{"other.com", "THEIRS", {{"field", kSecret}}}}, .error_detail = 0}),
      from_a_peer({.details = {{"upshot", "ABSEIL_PAYLOAD", {{kSecret, kSecret}}}}}),
      from_a_peer({.details = {{"upshot", "REQUEST", {{"serving_data", kSecret}}}}}),
      from_a_peer({.message = "other", .joined = {{.message = kSecret}}}),
      upshot::from_grpc({grpc::ABORTED, "m", "\x1a\x10\x0a\x03x/y\x12\x09" + kSecret}),
      upshot::from_problem_json(400, R"({"type":"/t",")" + kSecret + R"(":1})"),
      upshot::from_problem_json(502, "<p>" + kSecret),
  };
}

const std::function<Status(const Status&)> kSecretLayers[] = {
    [](const Status& e) { return e.context("in %s", kSecret); },
    [](const Status& e) { return e.context(kSecret); },
    [](const Status& e) { return e.attach(Shard{kSecret}); },
    [](const Status& e) { return e.attach(NoSuchKey{kSecret}); },
    [](const Status& e) { return e.attach(Described{{kNumber}}); },
    [](const Status& e) { return compare(kNumber, e); },
    [](const Status& e) { return compare(kSecret, e); },
};

const std::function<Status(const Status&, const Status&)> kWrappers[] = {
    [](const Status& e, const Status& other) { return other.caused_by(e); },
    [](const Status& e, const Status& other) { return e.caused_by(other).caused_by(other); },
    [](const Status& e, const Status& other) { return upshot::join(other, e); },
    [](const Status& e, const Status&) { return e.detached(); },
    [](const Status& e, const Status&) { return upshot::from_portable(upshot::to_portable(e)); },
    [](const Status& e, const Status&) { return upshot::catching([&] { upshot::throw_error(e); }); },
};

// With their digits taken out of addresses, which could hold the secret by chance.
std::string without_addresses(std::string text) {
  for (std::size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at))
    text.erase(at, text.find_first_not_of("0123456789abcdef", at + 2) - at);
  return text;
}

std::string thrown_text(const Status& error) {
  try {
    upshot::rethrow_original(error);
  } catch (const std::exception& e) {
    return e.what();
  } catch (int number) {
    return std::to_string(number);
  }
}

bool shows_secret(const Status& error) {
  std::ostringstream all;
  const grpc::Status sent = upshot::to_grpc(error, kDebug);
  all << error << error.message() << error.report() << upshot::format("%v", error) << thrown_text(error)
      << upshot::to_error_code(error) << upshot::to_bytes(upshot::to_portable(error)) << sent.error_message()
      << sent.error_details() << upshot::to_problem_json(error, kDebug);
  for (const Status& member : error.errors()) all << member << member.root_cause();
  const std::string text = without_addresses(all.str());
  return std::ranges::any_of(kTraces, [&](const char* trace) { return contains(text, trace); });
}

void check_hidden(const Status& error) {
  const Status redacted = error.redacted();
  CAPTURE(error.report(), redacted.report());
  REQUIRE(shows_secret(error));
  REQUIRE_FALSE(shows_secret(redacted));
  REQUIRE(redacted.code() == error.code());
  REQUIRE(redacted.redacted() == redacted);
}

}  // namespace

TEST_CASE("a secret is hidden in each position") {
  for (const Status& error : secret_roots()) check_hidden(error);
  for (const auto& plant : kSecretLayers) check_hidden(plant(upshot::Aborted("plain")));
}

TEST_CASE("a secret is hidden however deep it lies") {
  const std::vector<Status> roots = secret_roots();
  RandomErrors others(6, {.debug = true, .trusted = true});
  std::mt19937 random(7);
  for (int i = 0; i < 200; ++i) {
    Status error = random() % 2 == 0 ? roots[random() % roots.size()] : others.next(1);
    for (int step = 0; step < 3; ++step) {
      error = kWrappers[random() % std::size(kWrappers)](error, others.next(0));
      if (step == 1) error = kSecretLayers[random() % std::size(kSecretLayers)](error);
    }
    check_hidden(error);
  }
}

TEST_CASE("redaction never shows more than the original") {
  const std::string key = "sk-live-SECRET";
  CHECK(upshot::Aborted("key %.*s", 7, upshot::safe(key)).redacted().message() == "key sk-live");
  CHECK(upshot::Aborted("%2$.*1$s %1$d", 7, upshot::safe(key.c_str())).redacted().redacted().message() ==
        "sk-live <redacted>");
  CHECK(upshot::Aborted("%.*f", 1, upshot::safe(1.2345)).redacted().message() == "1.2");
}

TEST_CASE("codes, literals, safe arguments and the Request stay") {
  const upshot::Request request{7, upshot::RequestErrorCode::Network, "req"};
  const Status error = compare(5, WrongByteCount{3, 64})
                           .context("user %s, try %d", "ann", upshot::safe(2))
                           .attach(request)
                           .caused_by(upshot::catching([] { throw std::runtime_error("what"); }));
  const Status redacted = error.redacted();
  CHECK(redacted.to_string() ==
        "InvalidArgumentError: user <redacted>, try 2: got <redacted> bytes, need <redacted> (expected value "
        "== "
        "T(), but got <redacted> and <redacted>); caused by Error: std::runtime_error: <redacted>");
  CHECK(upshot::from_grpc(upshot::to_grpc(redacted)).as<upshot::Request>() == request);
  CHECK_FALSE(redacted.is<WrongByteCount>());
  CHECK(Status().redacted().ok());
}
