// Matchers for Catch2, versions 2 and 3, and readable errors in a failed REQUIRE(a == b).
//
//   using namespace upshot::testing;
//   REQUIRE_THAT(parse_port("80"), IsOkAndHolds(80));
//   REQUIRE_THAT(parse_port(""), HasCode(upshot::Code::InvalidArgument));
//
// Each matcher takes a Status, a Result, a OneOf or a type with an Adapter, and they combine with !, && and
// ||. A failure prints the whole report. Include this header in every file of a test program that asserts on
// those types, since it changes how Catch2 prints them.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <type_traits>
#include <utility>

#include "upshot/testing/internal/catch2_matcher.h"

// The inline namespace keeps these apart from GoogleTest's, in a program that has both.
namespace upshot::testing::inline internal_catch2 {

inline auto IsOk() { return internal::catch_matcher(internal::OkCheck{}); }

// Matches a success whose value equals `expected`, or matches it if that is a matcher.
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

// `code` is a Code, or a matcher for one, such as Catch2's Predicate<Code>.
template <class CodeOrMatcher>
auto HasCode(const CodeOrMatcher& code) {
  return internal::catch_matcher(internal::catch_code_check(code));
}

// `message` is the whole message, or one of Catch2's string matchers.
template <class CodeOrMatcher, class T>
auto HasCode(const CodeOrMatcher& code, const T& message) {
  return internal::catch_matcher(internal::catch_code_check(code, message));
}

// Matches an error for which is<E>() is true, whatever the fields of the E.
template <internal::TypedError E>
auto HasError() {
  return internal::catch_matcher(internal::TypeCheck<E>{});
}

// Matches an error that holds an E with equal fields: as the error itself, an attached detail or a joined
// error, but never as a cause.
template <internal::TypedError E>
auto HasError(E error) {
  return internal::catch_matcher(internal::ErrorCheck<E>{std::move(error)});
}

}  // namespace upshot::testing::inline internal_catch2

// These take any operand of the macros. On an error they print its report and end the current test, but not
// the program.
#define UPSHOT_REQUIRE_OK(...) UPSHOT_INTERNAL_REQUIRE_OK(#__VA_ARGS__, ::upshot::to_status(__VA_ARGS__))
#define UPSHOT_REQUIRE_OK_AND_ASSIGN(lhs, ...)                                                           \
  UPSHOT_INTERNAL_TEST_AND_ASSIGN(UPSHOT_INTERNAL_REQUIRE_OK, UPSHOT_INTERNAL_UNIQUE, lhs, #__VA_ARGS__, \
                                  __VA_ARGS__)

#pragma pop_macro("Status")
