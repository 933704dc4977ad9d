// Matchers for GoogleTest, and readable errors in a failed EXPECT_EQ. Link with gmock.
//
//   using namespace upshot::testing;
//   EXPECT_THAT(parse_port("80"), IsOkAndHolds(80));
//   EXPECT_THAT(parse_port(""), HasCode(upshot::Code::InvalidArgument));
//
// Each matcher takes a Status, a Result, a OneOf or a type with an Adapter. A failure prints the whole
// report. Include this header in every file of a test program that asserts on those types, since it changes
// how GoogleTest prints them.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <utility>

#include "upshot/testing/internal/gtest_matcher.h"

// The inline namespace keeps these apart from Catch2's, in a program that has both.
namespace upshot::testing::inline internal_gtest {

inline auto IsOk() { return internal::GtestMatcher<internal::OkCheck>{}; }

// Matches a success whose value equals `expected`, or matches it if that is a matcher.
template <class T>
auto IsOkAndHolds(T expected) {
  return internal::GtestHolds<T>{std::move(expected)};
}

// `code` is a Code, or a matcher for one, such as AnyOf(Code::NotFound, Code::Unavailable).
template <class CodeOrMatcher>
auto HasCode(const CodeOrMatcher& code) {
  return internal::GtestMatcher<internal::CodeCheck>{internal::gtest_code_check(code)};
}

// `message` is the whole message, or one of gmock's string matchers.
template <class CodeOrMatcher, class T>
auto HasCode(const CodeOrMatcher& code, const T& message) {
  return internal::GtestMatcher<internal::CodeCheck>{internal::gtest_code_check(code, message)};
}

// Matches an error for which is<E>() is true, whatever the fields of the E.
template <internal::TypedError E>
auto HasError() {
  return internal::GtestMatcher<internal::TypeCheck<E>>{};
}

// Matches an error that holds an E with equal fields: as the error itself, an attached detail or a joined
// error, but never as a cause.
template <internal::TypedError E>
auto HasError(E error) {
  return internal::GtestMatcher<internal::ErrorCheck<E>>{{std::move(error)}};
}

}  // namespace upshot::testing::inline internal_gtest

// These take any operand of the macros. On an error they print its report and fail the current test, but do
// not end the program. You may stream a message into the first two with <<, as with GoogleTest's own macros.
#define UPSHOT_ASSERT_OK(...) UPSHOT_INTERNAL_ASSERT_OK(#__VA_ARGS__, ::upshot::to_status(__VA_ARGS__))
#define UPSHOT_EXPECT_OK(...) \
  EXPECT_PRED_FORMAT1(::upshot::internal::OkFormatter{#__VA_ARGS__}, ::upshot::to_status(__VA_ARGS__))
#define UPSHOT_ASSERT_OK_AND_ASSIGN(lhs, ...)                                                           \
  UPSHOT_INTERNAL_TEST_AND_ASSIGN(UPSHOT_INTERNAL_ASSERT_OK, UPSHOT_INTERNAL_UNIQUE, lhs, #__VA_ARGS__, \
                                  __VA_ARGS__)

#pragma pop_macro("Status")
