// Throwing an error as a library's own class, and the hop of the call that throws.
#include <exception>
#include <stdexcept>
#include <string>

#include "support.h"
#include "upshot/exception.h"

namespace throw_as {

using upshot::Result;
using upshot::Status;

struct FromText : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct FromStatus : std::logic_error {
  explicit FromStatus(const Status& error)
      : std::logic_error(error.message()), had_stack(!error.stack_trace().empty()) {}
  explicit FromStatus(const std::string& /*text*/) : std::logic_error("the text"), had_stack(false) {}
  bool had_stack;
};

struct KeepsPointer {
  explicit KeepsPointer(const char* given) : text(given) {}
  const char* text;
};

struct Base : virtual std::exception {
  std::string words;
  Base() = default;
  Base(const Base&) = default;
  Base& operator=(const Base&) = default;
};
struct Diamond : virtual Base {
  explicit Diamond(std::string text) { words = std::move(text); }
};

Status bad() {
  return Status(WrongByteCount{3, 64}).attach(upshot::Request{7}).caused_by(upshot::DataLoss("torn"));
}

template <class Caught, class F>
Caught caught(F f) {
  try {
    f();
  } catch (const Caught& e) {
    return e;
  }
  throw std::bad_exception();
}

TEST_CASE(
    "an error is caught as the user's class and as its bases, with the text of Upshot's own exception") {
  const Status error = bad();
  const std::string text = caught<upshot::Exception>([&] { upshot::throw_error(error); }).what();
  CHECK(caught<FromText>([&] { upshot::throw_error<FromText>(error); }).what() == text);
  CHECK(caught<std::runtime_error>([&] { upshot::throw_if_error<FromText>(error); }).what() == text);
  CHECK_THROWS_AS(upshot::value_or_throw<FromText>(Result<int>(error)), std::exception);
  CHECK(upshot::value_or_throw<FromText>(Result<int>(4)) == 4);
  CHECK_NOTHROW(upshot::throw_if_error<FromText>(Status()));
  CHECK(caught<Base>([&] { upshot::throw_error<Diamond>(error); }).words == text);
  try {
    upshot::throw_error<KeepsPointer>(error);
  } catch (const KeepsPointer& e) {
    CHECK(e.text == text);
  }
}

TEST_CASE("a class that takes a Status is made from one that has its stack") {
  const auto made = caught<FromStatus>([] { upshot::throw_error<FromStatus>(bad()); });
  CHECK(std::string(made.what()) == "got 3 bytes, need 64");
  CHECK(made.had_stack == kHasStacks);
}

TEST_CASE("catching gives the whole error back, past any arm, and can throw the same class again") {
  const auto any_exception = [](const std::exception&) { return upshot::Aborted("by the arm"); };
  const Status back = upshot::catching([] { upshot::throw_error<FromText>(bad()); }, any_exception);
  CHECK(back == bad());
  CHECK(back.fingerprint() == bad().fingerprint());
  CHECK(back.stack_trace().empty() != kHasStacks);
  CHECK_THROWS_AS(upshot::rethrow_original(back), FromText);
  CHECK(upshot::catching([] { upshot::throw_error<KeepsPointer>(bad()); }) == bad());
  CHECK(upshot::catching([] { upshot::throw_error<FromText>(Status()); }).code() == upshot::Code::Internal);
}

TEST_CASE("an exception of the user's class keeps its error when it is nested in another") {
  const Status outer = upshot::catching([] {
    try {
      upshot::throw_error<FromText>(bad());
    } catch (...) {
      std::throw_with_nested(std::out_of_range("outer"));
    }
  });
  CHECK(outer.cause() == bad());
}

TEST_CASE("the call that throws is the last hop, and the operand stays as it was") {
  const Result<int> reply = bad();
  const int line = __LINE__;
  const Status by_value = upshot::catching([&] { upshot::value_or_throw(reply); });
  const Status by_status = upshot::catching([&] { upshot::throw_if_error<FromText>(by_value); });
  const std::vector<upshot::Location> hops = by_status.return_trace();
  REQUIRE(hops.size() == 2);
  CHECK(hops[0].line() == line + 1);
  CHECK(hops[1].line() == line + 2);
  CHECK(reply.status().return_trace().empty());
}

}  // namespace throw_as
