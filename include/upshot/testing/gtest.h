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

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <type_traits>
#include <utility>

#include "upshot/internal/matching.h"

namespace upshot {
namespace internal {

template <class T>
void print_for_gtest(const T& outcome, std::ostream* out) {
  *out << show_outcome(outcome, [](const auto& value) { return ::testing::PrintToString(value); });
}

template <class... Errors>
void PrintTo(const ErrorSet<Errors...>& set, std::ostream* out) {
  print_for_gtest(set, out);
}

// GoogleTest prints Upshot's own types as their report already.
template <class T>
void explain_foreign([[maybe_unused]] const T& outcome,
                     [[maybe_unused]] ::testing::MatchResultListener* listener) {
  if constexpr (!Outcome<T>) {
    if (listener->IsInterested() && failed(outcome)) {
      *listener << "which is ";
      print_for_gtest(status_in(outcome, {}), listener->stream());
    }
  }
}

template <class Check>
struct GtestMatcher {
  using is_gtest_matcher = void;

  template <class T>
  bool MatchAndExplain(const T& outcome, ::testing::MatchResultListener* listener) const {
    explain_foreign(outcome, listener);
    return check(status_in(outcome, {}));
  }
  void DescribeTo(std::ostream* out) const { *out << "is " << check.describe(); }
  void DescribeNegationTo(std::ostream* out) const { *out << "isn't " << check.describe(); }

  Check check;
};

// The inner matcher can describe itself only once the type of the value is known.
template <class T>
class GtestValueMatcher final : public ::testing::MatcherInterface<const T&> {
  using Value = const std::remove_reference_t<Kept<T>>&;

 public:
  template <class Inner>
  explicit GtestValueMatcher(const Inner& inner) : inner_(::testing::SafeMatcherCast<Value>(inner)) {}

  bool MatchAndExplain(const T& outcome, ::testing::MatchResultListener* listener) const override {
    explain_foreign(outcome, listener);
    return holds_value(outcome, [&](Value value) { return inner_.MatchAndExplain(value, listener); });
  }
  void DescribeTo(std::ostream* out) const override { inner_.DescribeTo(&(*out << "is " << kWords)); }
  void DescribeNegationTo(std::ostream* out) const override {
    inner_.DescribeTo(&(*out << "isn't " << kWords));
  }

 private:
  static constexpr const char* kWords = "OK with a value that ";
  ::testing::Matcher<Value> inner_;
};

template <class Inner>
struct GtestHolds {
  template <class T>
  operator ::testing::Matcher<T>() const {
    return ::testing::Matcher<T>(new GtestValueMatcher<std::remove_cvref_t<T>>(inner));
  }

  Inner inner;
};

}  // namespace internal

// GoogleTest finds these by name.
inline void PrintTo(const Status& status, std::ostream* out) { internal::print_for_gtest(status, out); }
inline void PrintTo(Ok ok, std::ostream* out) { internal::print_for_gtest(ok, out); }
template <class T, class E>
void PrintTo(const Result<T, E>& result, std::ostream* out) {
  internal::print_for_gtest(result, out);
}

// The inline namespace keeps these apart from Catch2's, in a program that has both.
namespace testing::inline internal_gtest {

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

}  // namespace testing::inline internal_gtest
}  // namespace upshot

#pragma pop_macro("Status")
