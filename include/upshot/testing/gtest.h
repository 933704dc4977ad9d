// Matchers for GoogleTest, and readable errors in a failed EXPECT_EQ. Link with gmock.
//
//   using namespace upshot::testing;
//   EXPECT_THAT(parse_port("80"), IsOkAndHolds(80));
//   EXPECT_THAT(parse_port(""), HasCode(upshot::Code::InvalidArgument));
//
// Each takes a Status, a Result, a OneOf or a type with an Adapter. A failure prints the whole report.
// Include this header in every file of a test program that asserts on those types, since it changes how
// GoogleTest prints them.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <utility>

#include "upshot/testing/internal/gtest_matcher.h"

// The inline namespace keeps these apart from Catch2's, in a program that has both.
namespace upshot::testing::inline internal_gtest {

inline auto IsOk() { return internal::GtestMatcher<internal::OkCheck>{}; }

// A success whose value equals `expected`, or matches it if that is a matcher.
template <class T>
auto IsOkAndHolds(T expected) {
  return internal::GtestHolds<T>{std::move(expected)};
}

inline auto HasCode(Code code) { return internal::GtestMatcher<internal::CodeCheck>{{code}}; }

// `message` is the whole message, or one of gmock's string matchers.
inline auto HasCode(Code code, const ::testing::Matcher<const std::string&>& message) {
  const auto matches = [message](const std::string& text) { return message.Matches(text); };
  using Check = internal::MessageCheck<decltype(matches)>;
  return internal::GtestMatcher<Check>{
      {code, matches, ::testing::DescribeMatcher<const std::string&>(message)}};
}

// An error that is<E>(), whatever its fields.
template <internal::TypedError E>
auto HasError() {
  return internal::GtestMatcher<internal::TypeCheck<E>>{};
}

// An error with equal fields: the error itself, an attached detail or a joined error, and never a cause.
template <internal::TypedError E>
auto HasError(E error) {
  return internal::GtestMatcher<internal::ErrorCheck<E>>{{std::move(error)}};
}

}  // namespace upshot::testing::inline internal_gtest

// These take any operand of the macros. On a failure they print its report, and fail this test alone. As
// after GoogleTest's own, << may follow the first two.
#define UPSHOT_ASSERT_OK(...) UPSHOT_INTERNAL_ASSERT_OK(#__VA_ARGS__, ::upshot::to_status(__VA_ARGS__))
#define UPSHOT_EXPECT_OK(...) \
  EXPECT_PRED_FORMAT1(::upshot::internal::OkFormatter{#__VA_ARGS__}, ::upshot::to_status(__VA_ARGS__))
#define UPSHOT_ASSERT_OK_AND_ASSIGN(lhs, ...)                                                           \
  UPSHOT_INTERNAL_TEST_AND_ASSIGN(UPSHOT_INTERNAL_ASSERT_OK, UPSHOT_INTERNAL_UNIQUE, lhs, #__VA_ARGS__, \
                                  __VA_ARGS__)

#pragma pop_macro("Status")
