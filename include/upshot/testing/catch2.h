// Matchers for Catch2, versions 2 and 3, and readable errors in a failed REQUIRE(a == b).
//
//   using namespace upshot::testing;
//   REQUIRE_THAT(parse_port("80"), IsOkAndHolds(80));
//   REQUIRE_THAT(parse_port(""), HasCode(upshot::Code::InvalidArgument));
//
// Each takes a Status, a Result, a OneOf or a type with an Adapter, and they combine with !, && and ||.
// A failure prints the whole report. Include this header in every file of a test program that asserts on
// those types, since it changes how Catch2 prints them.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_templated.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>
#include <type_traits>
#include <utility>

#include "upshot/internal/matching.h"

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

template <class Check>
auto catch_matcher(const Check& check) {
  return CatchMatcher([check](const auto& outcome) { return check(status_in(outcome, {})); },
                      "is " + check.describe());
}

// Version 2 combines only matchers of one fixed type.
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

// The inline namespace keeps these apart from GoogleTest's, in a program that has both.
namespace upshot::testing::inline internal_catch2 {

inline auto IsOk() { return internal::catch_matcher(internal::OkCheck{}); }

// A success whose value equals `expected`, or matches it if that is a matcher.
template <class T>
auto IsOkAndHolds(T expected) {
  constexpr bool kIsMatcher = std::is_base_of_v<internal::AnyCatchMatcher, T>;
  std::string description;
  if constexpr (kIsMatcher) {
    description = "is OK with a value that " + expected.toString();
  } else {
    description = "is OK with " + Catch::Detail::stringify(expected);
  }
  auto test = [wanted = std::move(expected)](const auto& outcome) {
    return internal::holds_value(outcome, [&](const auto& value) {
      if constexpr (kIsMatcher) {
        return wanted.match(value);
      } else {
        return internal::equal_values(value, wanted);
      }
    });
  };
  return internal::CatchMatcher(std::move(test), std::move(description));
}

inline auto HasCode(Code code) { return internal::catch_matcher(internal::CodeCheck{code}); }

// An error with equal fields: the error itself, an attached detail or a joined error, and never a cause.
template <internal::TypedError E>
auto HasError(E error) {
  return internal::catch_matcher(internal::ErrorCheck<E>{std::move(error)});
}

}  // namespace upshot::testing::inline internal_catch2

template <upshot::internal::Outcome T>
struct Catch::StringMaker<T, void> {
  static std::string convert(const T& outcome) {
    return upshot::internal::show_outcome(outcome,
                                          [](const auto& value) { return Detail::stringify(value); });
  }
};

// A typed error, unless it has an operator<< of its own.
template <class E>
  requires(upshot::internal::TypedError<E> && !upshot::internal::Streams<E>)
struct Catch::StringMaker<E, void> {
  static std::string convert(const E& error) { return upshot::format("%s", error); }
};

#pragma pop_macro("Status")
