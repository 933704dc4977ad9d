// The classes of the matchers in testing/gtest.h, and how GoogleTest prints Upshot's types.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "upshot/testing/internal/matching.h"

namespace upshot {
namespace internal::v2 {

template <class T>
void print_for_gtest(const T& outcome, std::ostream* out) {
  *out << internal::show_outcome(outcome, [](const auto& value) { return ::testing::PrintToString(value); });
}

// Explains the failure of a type with an Adapter by printing its report. GoogleTest already prints Upshot's
// own types that way.
template <class T>
void explain_foreign([[maybe_unused]] const T& outcome,
                     [[maybe_unused]] ::testing::MatchResultListener* listener) {
  if constexpr (!Outcome<T>) {
    if (listener->IsInterested() && internal::failed(outcome)) {
      *listener << "which is ";
      internal::print_for_gtest(internal::status_in(outcome, {}), listener->stream());
    }
  }
}

// These turn the arguments of HasCode() into its check.
inline CodeCheck gtest_code_check(Code code) { return CodeCheck::equal_to(code); }
inline CodeCheck gtest_code_check(const ::testing::Matcher<Code>& code) {
  return CodeCheck::code_that(::testing::Matches(code), ::testing::DescribeMatcher<Code>(code));
}
template <class T>
CodeCheck gtest_code_check(const auto& code, const T& message) {
  // gmock makes no matcher of a string from a string_view.
  using Given = std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string, T>;
  const ::testing::Matcher<const std::string&> wanted = static_cast<Given>(message);
  return internal::gtest_code_check(code).and_message_that(
      ::testing::Matches(wanted), ::testing::DescribeMatcher<const std::string&>(wanted));
}

// Makes a failed assertion show the expression as the user wrote it. GoogleTest would show the macro's
// expansion.
struct OkFormatter {
  const char* expression;

  ::testing::AssertionResult operator()(const char* /*expanded*/, const Status& status) const {
    return status.ok() ? ::testing::AssertionSuccess()
                       : ::testing::AssertionFailure() << not_ok(expression, status);
  }
};

}  // namespace internal::v2

namespace internal {

template <class Check>
struct GtestMatcher {
  using is_gtest_matcher = void;

  template <class T>
  bool MatchAndExplain(const T& outcome, ::testing::MatchResultListener* listener) const {
    internal::explain_foreign(outcome, listener);
    return check(internal::status_in(outcome, {}));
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
    internal::explain_foreign(outcome, listener);
    return internal::holds_value(outcome,
                                 [&](Value value) { return inner_.MatchAndExplain(value, listener); });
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

// GoogleTest finds each PrintTo by argument-dependent lookup.
template <class... Errors>
void PrintTo(const ErrorSet<Errors...>& set, std::ostream* out) {
  internal::print_for_gtest(set, out);
}

}  // namespace internal

inline void PrintTo(const Status& status, std::ostream* out) { internal::print_for_gtest(status, out); }
inline void PrintTo(Ok ok, std::ostream* out) { internal::print_for_gtest(ok, out); }
template <class T, class E>
void PrintTo(const Result<T, E>& result, std::ostream* out) {
  internal::print_for_gtest(result, out);
}

}  // namespace upshot

#define UPSHOT_INTERNAL_ASSERT_OK(text, status) \
  ASSERT_PRED_FORMAT1(::upshot::internal::OkFormatter{text}, status)
