// Fails each allocation of each conversion in turn. A program of its own, since it replaces operator new.
#include <optional>

#include "allocations.h"
#include "samples.h"
#include "upshot/interop/grpc.h"
#include "upshot/interop/http.h"

using upshot::Code;
using upshot::Status;

namespace {

// Calls check(convert()) with each allocation of convert() failing. Returns what it gives with memory.
template <class Convert, class Check>
auto with_each_failure(Convert convert, Check check) {
  std::optional<decltype(convert())> converted;
  const int failed_calls =
      with_each_allocation_failing([&] { converted.emplace(convert()); }, [&] { check(converted.value()); });
  REQUIRE(failed_calls > 10);
  return converted.value();
}

Status sample() { return Status(WrongByteCount{3, 64}).attach(upshot::Request{7}).caused_by(failed_check()); }

void check_message(const std::string& message) {
  CAPTURE(message);
  CHECK((message == kNoMemory || is_start_of(message, "got 3 bytes, need 64")));
}

void check_kept(const Status& error) {
  REQUIRE(error.code() == Code::InvalidArgument);
  check_message(error.message());
}

}  // namespace

TEST_CASE("without memory, an error keeps its code through gRPC") {
  const Status error = sample();
  const grpc::Status sent =
      with_each_failure([&] { return upshot::to_grpc(error, kDebug); },
                        [](const grpc::Status& each) { check_kept(upshot::from_grpc(each)); });
  CHECK(with_each_failure([&] { return upshot::from_grpc(sent); }, check_kept) == error);
}

TEST_CASE("without memory, an error keeps its code through HTTP, in valid JSON") {
  const Status error = sample();
  with_each_failure([&] { return upshot::to_problem_json(error); },
                    [](const std::string& sent) {
                      const nlohmann::json problem = nlohmann::json::parse(sent);
                      REQUIRE(problem.at("status") == 400);
                      check_message(problem.value("detail", ""));
                    });
  const std::string sent = upshot::to_problem_json(error, kDebug);
  CHECK(with_each_failure([&] { return upshot::from_problem_json(400, sent); }, check_kept) == error);
}

TEST_CASE("max_bytes holds whichever allocation fails") {
  const Status error = upshot::InvalidArgument(std::string(1500, 'x')).attach(Shard{std::string(200, 's')});
  const auto within = [](std::size_t most) { return upshot::SendOptions{.max_bytes = most}; };
  with_each_failure([&] { return upshot::to_portable(error, within(1000)); },
                    [](const upshot::PortableError& sent) {
                      REQUIRE(sent.code == Code::InvalidArgument);
                      REQUIRE(upshot::to_bytes(sent).size() <= 1000);
                    });
  with_each_failure([&] { return upshot::to_grpc(error, within(2000)); },
                    [](const grpc::Status& sent) {
                      REQUIRE(sent.error_code() == grpc::INVALID_ARGUMENT);
                      REQUIRE(sent.error_message().size() + sent.error_details().size() * 4 / 3 <= 2000);
                    });
  with_each_failure([&] { return upshot::to_problem_json(error, within(1200)); },
                    [](const std::string& sent) { REQUIRE(sent.size() <= 1200); });
}

TEST_CASE("without memory, a macro's reply keeps the code and still withholds the message") {
  const Status error = upshot::DataLoss("secret").attach(Shard{"secret"});
  const auto serve = [&]() -> grpc::Status {
    UPSHOT_RETURN_IF_ERROR(error);
    return grpc::Status::OK;
  };
  with_each_failure(serve, [](const grpc::Status& sent) {
    REQUIRE(sent.error_code() == grpc::DATA_LOSS);
    REQUIRE_FALSE(contains(sent.error_message() + sent.error_details(), "secret"));
  });
}

TEST_CASE("without memory, redacted() keeps the code and still hides") {
  const Status error = Status(WrongByteCount{12345, 64}).context(std::string(600, 'z')).caused_by(sample());
  const Status whole = with_each_failure([&] { return error.redacted(); },
                                         [](const Status& redacted) {
                                           REQUIRE(redacted.code() == Code::InvalidArgument);
                                           REQUIRE_FALSE(contains(redacted.to_string(), "12345"));
                                           REQUIRE_FALSE(contains(redacted.to_string(), "zzz"));
                                         });
  CHECK(whole.message() == "<redacted>: got <redacted> bytes, need <redacted>");
}
