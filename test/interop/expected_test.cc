#include "upshot/interop/expected.h"

#include <any>
#include <memory>

#include "support.h"
#include "upshot/interop/system.h"
#include "upshot/testing/catch2.h"

namespace {

using namespace upshot::testing;
using upshot::Code;
using upshot::from_expected;
using upshot::Result;
using upshot::Status;
using upshot::to_expected;
using Both = upshot::OneOf<NotReady, WrongByteCount>;

struct Anything {
  Anything(auto&&) {}  // NOLINT(bugprone-forwarding-reference-overload)
};

template <class R, class Operand>
R propagate(const Operand& operand) {
  UPSHOT_RETURN_IF_ERROR(operand);
  return R(std::in_place, 1);
}

template <class R, class Operand = Status>
constexpr bool kMacrosReturn =
    std::is_convertible_v<decltype(upshot::internal::pass_up(std::declval<Operand&>())), R>;

}  // namespace

TEST_CASE("a Result and a std::expected convert both ways") {
  const Status error = Status(NoSuchKey{"k"}).caused_by(upshot::Fatal("x"));
  CHECK(to_expected(Result<int>(error)).error() == error);
  CHECK(from_expected(to_expected(Result<int>(error))).error().origin().line() == error.origin().line());
  CHECK(**from_expected(to_expected(Result<std::unique_ptr<int>>(std::make_unique<int>(3)))) == 3);
  CHECK(to_expected(error).error() == error);
  CHECK(from_expected(to_expected(Status())).ok());
  CHECK(to_expected(Result<void, NotReady>()).has_value());

  const Result<int, Both> closed = from_expected(to_expected(Result<int, Both>(WrongByteCount{3, 64})));
  CHECK(closed == WrongByteCount{3, 64});
  static_assert(*from_expected(to_expected(Result<int, NotReady>(3))) == 3);
}

TEST_CASE("an adapted error comes in as a Status") {
  const std::error_code code = std::make_error_code(std::errc::timed_out);
  const Result<int> result = from_expected(std::expected<int, std::error_code>(std::unexpect, code));
  CHECK(result.error().origin().line() == __LINE__ - 1);
  CHECK(result.code() == Code::ExecutionTimeout);
  CHECK(propagate<std::expected<int, std::error_code>>(result).error() == code);
}

TEST_CASE("an unexpected success is still a failure") {
  const std::expected<void, Status> odd(std::unexpect, Status());
  CHECK(from_expected(odd).code() == Code::Internal);
  CHECK(propagate<Result<int>>(odd).code() == Code::Internal);
  CHECK(from_expected(std::expected<void, std::error_code>(std::unexpect)).code() == Code::Internal);
}

TEST_CASE("std::expected is an operand and a return type of the macros") {
  const auto twice = [](std::expected<std::unique_ptr<int>, NotReady> operand) -> std::expected<int, Both> {
    const auto pointer = UPSHOT_TRY(std::move(operand));
    UPSHOT_ENSURE_EQ(*pointer, 64, WrongByteCount{*pointer, 64});
    return 2 * *pointer;
  };
  CHECK_THAT(twice(std::make_unique<int>(64)), IsOkAndHolds(128));
  CHECK(twice(std::make_unique<int>(3)).error() == WrongByteCount{3, 64});
  CHECK(twice(std::unexpected(NotReady{})).error().is<NotReady>());

  const auto nothing = [](const std::expected<void, Status>& operand) -> std::expected<void, Status> {
    UPSHOT_TRY(operand);
    return {};
  };
  CHECK(nothing({}).has_value());
  CHECK(nothing(std::unexpected(upshot::NotFound("x"))).error().return_trace().size() == 1);

  const std::expected<int, NotReady> typed(std::unexpect);
  CHECK(propagate<Result<int, NotReady>>(typed) == NotReady{});
  CHECK(propagate<std::expected<int, Status>>(typed).error().is<NotReady>());
  CHECK(contains(propagate<Result<int>>(typed).error().origin().file(), "expected_test.cc"));
}

TEST_CASE("an error never becomes the value of a std::expected") {
  const Status error = upshot::NotFound("x");
  CHECK(propagate<std::expected<int, Status>>(error).error() == error);
  CHECK(propagate<std::expected<bool, Status>>(error).error() == error);
  CHECK(propagate<std::expected<std::any, Status>>(error).error() == error);
  CHECK(propagate<Result<std::any>>(to_expected(error)).status() == error);
  CHECK(to_expected(Result<Anything>(error)).error() == error);
  CHECK(from_expected(std::expected<std::any, Status>(std::unexpect, error)).status() == error);
  CHECK(std::any_cast<int>(*to_expected(from_expected(std::expected<std::any, Status>(3)))) == 3);

  static_assert(!kMacrosReturn<std::expected<int, std::string>>);
  static_assert(!kMacrosReturn<std::expected<int, int>>);
  static_assert(!kMacrosReturn<std::expected<int, NotReady>>);
  static_assert(!kMacrosReturn<std::expected<int, NotReady>, Both>);
  // Where the value would take it too, the macros do not compile.
  static_assert(!kMacrosReturn<std::expected<Anything, Status>>);
  static_assert(!kMacrosReturn<std::expected<std::error_code, Status>>);
}
