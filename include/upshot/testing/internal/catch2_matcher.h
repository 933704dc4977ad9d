// The class of the matchers in testing/catch2.h, and how Catch2 prints Upshot's types.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

#include "upshot/testing/internal/matching.h"

namespace upshot::internal {

#if __has_include(<catch2/catch_test_macros.hpp>)
using CatchBase = Catch::Matchers::MatcherGenericBase;
using AnyCatchMatcher = Catch::Matchers::MatcherUntypedBase;
#else
using CatchBase = Catch::Matchers::Impl::MatcherUntypedBase;
using AnyCatchMatcher = CatchBase;
#endif

template <class Test>
class CatchMatcher final : public CatchBase {
 public:
  CatchMatcher(Test test, std::string description)
      : test_(std::move(test)), description_(std::move(description)) {}

  template <class T>
  bool match(const T& outcome) const {
    return test_(outcome);
  }
  std::string describe() const override { return description_; }

 private:
  Test test_;
  std::string description_;
};

template <class Test>
CatchMatcher(Test, std::string) -> CatchMatcher<Test>;

// The test that applies a check to the Status of any outcome.
template <class Check>
struct OnStatus {
  Check check;

  bool operator()(const auto& outcome) const { return check(internal::status_in(outcome, {})); }
};

// Catch2 version 2 can combine only matchers of one fixed type, so these matchers need their own operators.
#if !__has_include(<catch2/catch_test_macros.hpp>)
template <class A>
auto operator!(const CatchMatcher<A>& a) {
  return CatchMatcher([a](const auto& x) { return !a.match(x); }, "not " + a.describe());
}
template <class A, class B>
auto operator&&(const CatchMatcher<A>& a, const CatchMatcher<B>& b) {
  return CatchMatcher([a, b](const auto& x) { return a.match(x) && b.match(x); },
                      upshot::format("( %s and %s )", a.describe(), b.describe()));
}
template <class A, class B>
auto operator||(const CatchMatcher<A>& a, const CatchMatcher<B>& b) {
  return CatchMatcher([a, b](const auto& x) { return a.match(x) || b.match(x); },
                      upshot::format("( %s or %s )", a.describe(), b.describe()));
}
#endif

}  // namespace upshot::internal

namespace upshot::internal::v2 {

template <class Check>
auto catch_matcher(const Check& check) {
  return CatchMatcher(OnStatus<Check>{check}, "is " + check.describe());
}

// These turn the arguments of HasCode() into its check.
inline CodeCheck catch_code_check(Code code) { return CodeCheck::equal_to(code); }
template <std::derived_from<AnyCatchMatcher> Matcher>
CodeCheck catch_code_check(const Matcher& matcher) {
  return CodeCheck::code_that([matcher](Code code) { return matcher.match(code); }, matcher.toString());
}
template <class T>
CodeCheck catch_code_check(const auto& code, const T& message) {
  const CodeCheck check = internal::catch_code_check(code);
  if constexpr (std::is_base_of_v<AnyCatchMatcher, T>) {
    const auto matches = [message](const std::string& text) { return message.match(text); };
    return check.and_message_that(matches, message.toString());
  } else {
    const auto matches = [wanted = std::string(message)](const std::string& text) { return text == wanted; };
    return check.and_message_that(matches, upshot::format("is \"%s\"", message));
  }
}

}  // namespace upshot::internal::v2

template <upshot::internal::Outcome T>
struct Catch::StringMaker<T, void> {
  static std::string convert(const T& outcome) {
    return upshot::internal::show_outcome(outcome,
                                          [](const auto& value) { return Detail::stringify(value); });
  }
};

// Prints a typed error, unless it has an operator<< of its own.
template <class E>
  requires(upshot::internal::TypedError<E> && !upshot::internal::Streams<E>)
struct Catch::StringMaker<E, void> {
  static std::string convert(const E& error) { return upshot::format("%s", error); }
};

#define UPSHOT_INTERNAL_REQUIRE_OK(text, status) \
  UPSHOT_INTERNAL_REQUIRE_OK_AS(UPSHOT_INTERNAL_UNIQUE, text, status)
#define UPSHOT_INTERNAL_REQUIRE_OK_AS(name, text, status) \
  do {                                                    \
    if (const auto name = status; !name.ok()) {           \
      FAIL(::upshot::internal::not_ok(text, name));       \
    }                                                     \
    SUCCEED(text);                                        \
  } while (false)
