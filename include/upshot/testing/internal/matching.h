// What the matchers of every test framework have in common.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "upshot/upshot.h"

namespace upshot::internal::v2 {

// The types that the frameworks are taught to print.
template <class T>
concept Outcome = OpenError<T> || kIsResult<T> || kIsSet<T> || std::is_same_v<T, Ok>;

// The whole report of a failure, or "OK" and any value of a success. `print` gives the text of a value.
template <class T, class Print>
std::string show_outcome(const T& outcome, [[maybe_unused]] Print print) {
  if (internal::failed(outcome)) {
    std::string report = internal::status_in(outcome, {}).report();
    if (report.ends_with('\n')) report.pop_back();
    return report;
  }
  if constexpr (std::is_void_v<Kept<T>>) {
    return "OK";
  } else {
    return "OK with " + print(internal::value_in(outcome));
  }
}

// What a failed assertion says.
inline std::string not_ok(const char* expression, const Status& error) {
  return upshot::format("%s is not OK:\n", expression) + show_outcome(error, 0);
}

// Whether `outcome` is a success whose value satisfies f.
template <class T, class F>
bool holds_value(const T& outcome, F f) {
  static_assert(!std::is_void_v<Kept<T>>, "this has no value for IsOkAndHolds to match: use IsOk");
  return internal::status_in(outcome, {}).ok() && f(internal::value_in(outcome));
}

}  // namespace upshot::internal::v2

namespace upshot::internal {

// Each of the structs below is a predicate of a Status. Its describe() gives the words that follow "is" or
// "isn't".

struct OkCheck {
  bool operator()(const Status& status) const { return status.ok(); }
  static std::string describe() { return "OK"; }
};

struct CodeCheck {
  std::function<bool(const Status&)> matches;
  std::string words;

  bool operator()(const Status& status) const { return matches(status); }
  const std::string& describe() const { return words; }

  static CodeCheck equal_to(Code code) {
    return {[code](const Status& status) { return status.code() == code; },
            code == Code::Ok ? "OK" : upshot::format("an error with the code %s", code)};
  }
  // In the next two, `test` is a predicate, and `wanted` is how its matcher describes it.
  static CodeCheck code_that(const auto& test, std::string_view wanted) {
    return {[test](const Status& status) { return test(status.code()); },
            upshot::format("a status with a code that %s", wanted)};
  }
  CodeCheck and_message_that(const auto& test, std::string_view wanted) const {
    return {[test, code = matches](const Status& status) { return code(status) && test(status.message()); },
            upshot::format("%s and a message that %s", words, wanted)};
  }
};

template <class E>
struct TypeCheck {
  bool operator()(const Status& status) const { return status.is<E>(); }
  static std::string describe() {
    return upshot::format("an error with a %s", internal::name_of(Descriptor<E>::kType));
  }
};

template <class E>
struct ErrorCheck {
  E error;

  // as() alone would find only the first of several joined errors of one type.
  bool operator()(const Status& status) const {
    const auto holds = [&](const Status& part) {
      const std::optional<E> found = part.as<E>();
      return found && internal::equal_fields(*found, error);
    };
    for (const Status& part : status.errors()) {
      if (holds(part)) return true;
    }
    return holds(status);
  }
  std::string describe() const { return upshot::format("an error with {%s}", error); }
};

}  // namespace upshot::internal

#define UPSHOT_INTERNAL_TEST_AND_ASSIGN(test, name, lhs, text, ...) \
  UPSHOT_INTERNAL_NEEDS_BRACES(name);                               \
  UPSHOT_INTERNAL_HOLD(name, __VA_ARGS__);                          \
  test(text, ::upshot::to_status(name));                            \
  UPSHOT_INTERNAL_TARGET(lhs) = ::upshot::internal::take_value(name)
