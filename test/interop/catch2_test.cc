#include "upshot/testing/catch2.h"

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/matchers/catch_matchers_predicate.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#endif

#include <memory>

#include "support.h"

namespace {

using namespace upshot::testing;
using upshot::Code;
using upshot::Result;
using upshot::Status;
using Both = upshot::OneOf<NotReady, WrongByteCount>;

Status inner() { return upshot::NotFound("no tensor %s", "x").caused_by(upshot::DataLoss("torn")); }

}  // namespace

TEST_CASE("IsOk and HasCode take every kind of outcome") {
  CHECK_THAT(Status(), IsOk());
  CHECK_THAT(upshot::Ok(), IsOk() && HasCode(Code::Ok));
  CHECK_THAT(Result<std::unique_ptr<int>>(nullptr), IsOk());
  CHECK_THAT(inner(), !IsOk() && HasCode(Code::NotFound) && !HasCode(Code::DataLoss));
  CHECK_THAT(Result<bool>(inner()), IsOk() || HasCode(Code::NotFound));
  CHECK_THAT(Result<void>(inner()), !(IsOk() || HasCode(Code::Fatal)));
  CHECK_THAT(Both(NotReady{}), HasCode(Code::Unavailable) && !(IsOk() && HasCode(Code::Unavailable)));
}

TEST_CASE("IsOkAndHolds takes a value or a matcher") {
  int target = 3;
  CHECK_THAT(Result<int>(3), IsOkAndHolds(3) && !IsOkAndHolds(4));
  CHECK_THAT(Result<int&>(target), IsOkAndHolds(3));
  CHECK_THAT(Result<int>(inner()), !IsOkAndHolds(3));
  CHECK_THAT(Result<std::size_t>(SIZE_MAX), !IsOkAndHolds(-1));
  CHECK_THAT(Result<std::unique_ptr<int>>(nullptr), IsOkAndHolds(nullptr));
  CHECK_THAT(Result<std::string>("abc"), IsOkAndHolds("abc"));
  CHECK_THAT(Result<std::string>("abc"), IsOkAndHolds(Catch::Matchers::StartsWith("a")));
  CHECK_THAT(Result<std::string>("abc"), !IsOkAndHolds(Catch::Matchers::StartsWith("b")));
}

TEST_CASE("HasError compares fields, and looks where is() does") {
  const WrongByteCount error{3, 64};
  CHECK_THAT(Status(error).context("x"), HasError(error) && !HasError(WrongByteCount{4, 64}));
  CHECK_THAT((Result<int, Both>(error)), HasError(error) && !HasError(NotReady{}));
  CHECK_THAT(inner().attach(error), HasError(error));
  CHECK_THAT(upshot::join(WrongByteCount{1, 2}, error), HasError(error));
  CHECK_THAT(upshot::join(NotReady{}, inner()).attach(error), HasError(error));
  CHECK_THAT(inner().caused_by(error), !HasError(error));
  CHECK_THAT(Status(), !HasError(error));
}

TEST_CASE("HasCode takes a message, and HasError a type") {
  CHECK_THAT(inner(),
             HasCode(Code::NotFound, "no tensor x") && !HasCode(Code::NotFound, std::string("no tensor")));
  CHECK_THAT(inner(), HasCode(Code::NotFound, Catch::Matchers::StartsWith("no")) &&
                          !HasCode(Code::Aborted, "no tensor x"));
  CHECK_THAT(Both(WrongByteCount{3, 64}), HasError<WrongByteCount>() && !HasError<NotReady>());
}

TEST_CASE("HasCode takes a matcher for the code") {
  const auto missing =
      Catch::Matchers::Predicate<Code>([](Code code) { return code == Code::NotFound; }, "missing");
  CHECK_THAT(inner(), HasCode(missing) && HasCode(missing, "no tensor x") && !HasCode(missing, "no"));
  CHECK_THAT(upshot::Aborted("no tensor x"), !HasCode(missing) && !HasCode(missing, "no tensor x"));
  CHECK(HasCode(missing).describe() == "is a status with a code that matches predicate: \"missing\"");
}

TEST_CASE("the macros pass on success") {
  UPSHOT_REQUIRE_OK(Result<int, Both>(1));
  UPSHOT_REQUIRE_OK_AND_ASSIGN(const auto pointer, Result<std::unique_ptr<int>>(std::make_unique<int>(3)));
  UPSHOT_REQUIRE_OK_AND_ASSIGN((const auto [a, b]), Result<std::pair<int, int>>(std::in_place, 1, 2));
  CHECK(*pointer == a + b);
}

// failures_test.py runs these, and reads what they print.
TEST_CASE("assertion failures", "[.]") {
  UPSHOT_REQUIRE_OK(upshot::Aborted("asserted"));
  FAIL("went on");
}

TEST_CASE("assignment failures", "[.]") {
  UPSHOT_REQUIRE_OK_AND_ASSIGN(const int value, Result<int>(upshot::Aborted("assigned")));
  FAIL("went on" << value);
}

TEST_CASE("failures", "[.]") {
  CHECK_THAT(Result<int>(inner()), IsOk());
  CHECK_THAT(Result<int>(3), IsOkAndHolds(4));
  CHECK_THAT(Status(), HasCode(Code::Aborted));
  CHECK_THAT(Status(NotReady{}), HasError(WrongByteCount{3, 64}));
  CHECK_THAT(Status(), HasCode(Code::Aborted, "text"));
  CHECK_THAT(Status(), HasError<NotReady>());
  CHECK(upshot::Fatal("left") == upshot::Ok());
  CHECK(Result<std::string>("text") == WrongByteCount{5, 6});
  CHECK(Both(WrongByteCount{1, 2}) == Both(NotReady{}));
  CHECK(Code::OutOfRange == Code::Cancelled);
}
