#include "upshot/testing/gtest.h"

#include <memory>

#include "upshot/interop/system.h"

namespace {

using namespace upshot::testing;
using ::testing::AllOf;
using ::testing::Not;
using upshot::Code;
using upshot::Result;
using upshot::Status;

struct WrongByteCount {
  int provided;
  int required;
  static constexpr upshot::ErrorSpec spec{.code = Code::InvalidArgument, .format = "got %d bytes, need %d"};
};
struct NotReady {
  static constexpr upshot::ErrorSpec spec{.code = Code::Unavailable, .format = "not ready"};
};
using Both = upshot::OneOf<NotReady, WrongByteCount>;

Status inner() { return upshot::NotFound("no tensor %s", "x").caused_by(upshot::DataLoss("torn")); }

TEST(Matchers, IsOkAndHasCodeTakeEveryKindOfOutcome) {
  EXPECT_THAT(Status(), IsOk());
  EXPECT_THAT(Result<std::unique_ptr<int>>(nullptr), IsOk());
  EXPECT_THAT(inner(), AllOf(Not(IsOk()), HasCode(Code::NotFound), Not(HasCode(Code::DataLoss))));
  EXPECT_THAT(Both(NotReady{}), HasCode(Code::Unavailable));
  EXPECT_THAT(std::make_error_code(std::errc::timed_out), HasCode(Code::ExecutionTimeout));
}

TEST(Matchers, IsOkAndHoldsTakesAValueOrAMatcher) {
  EXPECT_THAT(Result<int>(3), AllOf(IsOkAndHolds(3), Not(IsOkAndHolds(4))));
  EXPECT_THAT(Result<int>(inner()), Not(IsOkAndHolds(::testing::_)));
  EXPECT_THAT(Result<std::string>("abc"), IsOkAndHolds("abc"));
  EXPECT_THAT(Result<std::unique_ptr<int>>(std::make_unique<int>(3)), IsOkAndHolds(::testing::Pointee(3)));
  int target = 3;
  EXPECT_THAT(Result<int&>(target), IsOkAndHolds(::testing::Ref(target)));
}

TEST(Matchers, HasErrorComparesFields) {
  EXPECT_THAT(Status(WrongByteCount{3, 64}), HasError(WrongByteCount{3, 64}));
  EXPECT_THAT(Status(WrongByteCount{3, 64}), Not(HasError(WrongByteCount{4, 64})));
}

TEST(Matchers, MatchTheArgumentsOfAMock) {
  ::testing::MockFunction<void(Status, Result<int>)> done;
  EXPECT_CALL(done, Call(HasCode(Code::NotFound), IsOkAndHolds(3)));
  done.Call(inner(), 3);
}

TEST(Matchers, HasCodeTakesAMessageAndHasErrorAType) {
  EXPECT_THAT(inner(), HasCode(Code::NotFound, "no tensor x"));
  EXPECT_THAT(inner(), HasCode(Code::NotFound, std::string_view("no tensor x")));
  EXPECT_THAT(inner(), HasCode(Code::NotFound, ::testing::HasSubstr("tensor")));
  EXPECT_THAT(inner(), AllOf(Not(HasCode(Code::NotFound, std::string("no tensor"))),
                             Not(HasCode(Code::Aborted, "no tensor x"))));
  EXPECT_THAT(Both(WrongByteCount{3, 64}), AllOf(HasError<WrongByteCount>(), Not(HasError<NotReady>())));
}

TEST(Matchers, HasCodeTakesAMatcherForTheCode) {
  using ::testing::_, ::testing::AnyOf, ::testing::Ne;
  EXPECT_THAT(inner(), HasCode(AnyOf(Code::Aborted, Code::NotFound)));
  EXPECT_THAT(inner(), Not(HasCode(Ne(Code::NotFound))));
  EXPECT_THAT(Status(), HasCode(_));
  EXPECT_THAT(inner(),
              AllOf(HasCode(_, "no tensor x"), Not(HasCode(_, "no")), Not(HasCode(Ne(Code::NotFound), _))));
  EXPECT_EQ(::testing::DescribeMatcher<Status>(HasCode(Ne(Code::Aborted), "x")),
            "is a status with a code that isn't equal to AbortedError and a message that is equal to \"x\"");
}

TEST(Macros, PassOnSuccess) {
  UPSHOT_ASSERT_OK(Result<int, Both>(1)) << "never shown";
  UPSHOT_EXPECT_OK(std::error_code());
  UPSHOT_ASSERT_OK_AND_ASSIGN(const auto pointer, Result<std::unique_ptr<int>>(std::make_unique<int>(3)));
  UPSHOT_ASSERT_OK_AND_ASSIGN((const auto [a, b]), Result<std::pair<int, int>>(std::in_place, 1, 2));
  EXPECT_EQ(*pointer, a + b);
}

TEST(Macros, DISABLED_AssertionFailures) {
  UPSHOT_EXPECT_OK(upshot::Aborted("expected")) << "more words";
  UPSHOT_ASSERT_OK(upshot::Aborted("asserted"));
  FAIL() << "went on";
}

TEST(Macros, DISABLED_AssignmentFailures) {
  UPSHOT_ASSERT_OK_AND_ASSIGN(const int value, Result<int>(upshot::Aborted("assigned")));
  FAIL() << "went on" << value;
}

// failures_test.py runs these, and reads what they print.
TEST(Matchers, DISABLED_Failures) {
  EXPECT_THAT(Result<int>(inner()), IsOk());
  EXPECT_THAT(Result<int>(3), IsOkAndHolds(4));
  EXPECT_THAT(Status(), HasCode(Code::Aborted));
  EXPECT_THAT(Status(NotReady{}), HasError(WrongByteCount{3, 64}));
  EXPECT_THAT(Status(), HasCode(Code::Aborted, "text"));
  EXPECT_THAT(Status(), HasError<NotReady>());
  EXPECT_EQ(upshot::Fatal("left"), upshot::Ok());
  EXPECT_EQ(Result<std::string>("text"), Result<std::string>(WrongByteCount{5, 6}));
  EXPECT_EQ(Both(WrongByteCount{1, 2}), Both(NotReady{}));
  EXPECT_EQ(Code::OutOfRange, Code::Cancelled);
  EXPECT_THAT(std::make_error_code(std::errc::timed_out), IsOk());
}

}  // namespace
