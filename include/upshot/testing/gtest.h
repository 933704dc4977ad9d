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

// An error with equal fields: the error itself, an attached detail or a joined error, and never a cause.
template <internal::TypedError E>
auto HasError(E error) {
  return internal::GtestMatcher<internal::ErrorCheck<E>>{{std::move(error)}};
}

}  // namespace upshot::testing::inline internal_gtest

#pragma pop_macro("Status")
