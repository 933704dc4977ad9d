#include <memory>
#include <optional>
#include <string>

#include "support.h"

namespace ensure_value {

using upshot::Result;

Result<std::string> name_in(const std::optional<std::string>& name, int& errors_made) {
  return UPSHOT_ENSURE_VALUE(name, upshot::NotFound("no name, %d", ++errors_made)) + "!";
}
constexpr int kLine = __LINE__ - 2;

TEST_CASE("an optional gives its value, and only an empty one makes the error") {
  int errors_made = 0;
  const std::optional<std::string> name = "ada";
  CHECK(name_in(name, errors_made) == "ada!");
  CHECK(errors_made == 0);

  const upshot::Status error = name_in(std::nullopt, errors_made).status();
  CHECK(error.to_string() == "NotFoundError: no name, 1");
  REQUIRE(error.return_trace().size() == 1);
  CHECK(error.return_trace()[0].line() == kLine);
}

TEST_CASE("a pointer gives itself") {
  const auto through = [](auto pointer) -> Result<decltype(pointer)> {
    return UPSHOT_ENSURE_VALUE(std::move(pointer), upshot::NotFound("null"));
  };
  int number = 4;
  CHECK(through(&number) == &number);
  CHECK(**through(std::make_unique<int>(5)) == 5);
  CHECK(through(static_cast<int*>(nullptr)).code() == upshot::Code::NotFound);
  CHECK(through(std::shared_ptr<int>()).code() == upshot::Code::NotFound);
}

TEST_CASE("the operand is evaluated once, and an lvalue stays as it was") {
  auto shared = std::make_shared<int>(1);
  std::optional<std::string> text = std::string(40, 'x');
  int calls = 0;
  const upshot::Status outcome = [&]() -> upshot::Status {
    const auto copy = UPSHOT_ENSURE_VALUE((++calls, shared), upshot::NotFound("a"));
    CHECK(copy.use_count() == 2);
    const std::string value = UPSHOT_ENSURE_VALUE(text, upshot::NotFound("b"));
    CHECK(value == text);
    const auto moved = UPSHOT_ENSURE_VALUE(std::optional(std::make_unique<int>(3)), upshot::NotFound("c"));
    CHECK(*moved == 3);
    return upshot::Ok();
  }();
  CHECK(outcome.ok());
  CHECK(calls == 1);
}

TEST_CASE("an optional that holds false or null has a value") {
  const auto value = [](auto maybe) -> Result<typename decltype(maybe)::value_type> {
    return UPSHOT_ENSURE_VALUE(maybe, upshot::NotFound("empty"));
  };
  CHECK(value(std::optional(false)) == false);
  CHECK(value(std::optional<int*>(nullptr)).ok());
}

TEST_CASE("the error may be a typed one, in a closed set too") {
  const auto closed = [](std::optional<int> maybe) -> Result<int, upshot::OneOf<NotReady, WrongByteCount>> {
    return UPSHOT_ENSURE_VALUE(maybe, WrongByteCount{0, 4});
  };
  const auto open = [](std::optional<int> maybe) -> Result<int> {
    return UPSHOT_ENSURE_VALUE(maybe, NoSuchKey{"k"});
  };
  CHECK(closed(2) == 2);
  CHECK(closed({}) == WrongByteCount{0, 4});
  CHECK(open({}).status().as<NoSuchKey>()->key == "k");
}

TEST_CASE("with no error, or an OK one, an empty operand is an Internal error") {
  const auto bare = [](const int* port) -> Result<int> { return *UPSHOT_ENSURE_VALUE(port); };
  const auto ok = [](const int* port) -> Result<int> { return *UPSHOT_ENSURE_VALUE(port, upshot::Status()); };
  CHECK(bare(nullptr).status().to_string() == "InternalError: check failed (expected port to have a value)");
  CHECK(ok(nullptr).code() == upshot::Code::Internal);
}

TEST_CASE("it nests with itself and with UPSHOT_TRY") {
  const auto unwrap = [](const Result<std::optional<const int*>>& found) -> Result<int> {
    return *UPSHOT_ENSURE_VALUE(UPSHOT_ENSURE_VALUE(UPSHOT_TRY(found), upshot::NotFound("empty")),
                                upshot::Aborted("null"));
  };
  const int four = 4;
  CHECK(unwrap(std::optional(&four)) == 4);
  CHECK(unwrap(std::optional<const int*>(nullptr)).code() == upshot::Code::Aborted);
  CHECK(unwrap(std::optional<const int*>()).code() == upshot::Code::NotFound);
  CHECK(unwrap(upshot::DataLoss("torn")).code() == upshot::Code::DataLoss);
}

}  // namespace ensure_value
