#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "death.h"
#include "support.h"
#include "upshot/exception.h"

using upshot::Status;

namespace {

void repeat(const Status& error, std::string_view text) {
  std::fputs(upshot::format("[%s|%s]", error.code(), text.substr(0, text.find("\n  "))).c_str(), stderr);
}

template <class F>
std::string handled(void (*handler)(const Status&, std::string_view), F f) {
  return last_words([&] {
    upshot::set_abort_handler(handler);
    f();
  });
}

void fail_a_check() { UPSHOT_CHECK_OK(upshot::NotFound("x")); }

}  // namespace

TEST_CASE("the abort handler gets the last words in place of stderr, and then the process aborts", "[fork]") {
  CHECK(handled(repeat, fail_a_check) ==
        "[NotFoundError|upshot: UPSHOT_CHECK_OK(upshot::NotFound(\"x\")) failed\nNotFoundError: x]");
  CHECK(handled(repeat, [] { upshot::Result<int>(NotReady{}).value(); }) ==
        "[UnavailableError|upshot: read the value of a Result that holds an error\nUnavailableError: not "
        "ready]");
  const auto throw_uncaught = [] {
    upshot::install_terminate_handler();
    std::thread([] { upshot::throw_error(upshot::Aborted("a")); }).join();
  };
  CHECK(handled(repeat, throw_uncaught) == "[AbortedError|upshot: uncaught exception\nAbortedError: a]");
}

TEST_CASE("the abort handler may exit", "[fork]") {
  CHECK(handled([](const Status&, std::string_view) { std::_Exit(3); }, fail_a_check) == "[did not abort]");
}

TEST_CASE("if the abort handler fails, the first error still reaches stderr", "[fork]") {
  const auto throws = [](const Status&, std::string_view) { throw std::runtime_error("no log"); };
  CHECK(contains(handled(throws, fail_a_check), "NotFoundError: x\n"));
  const auto dies = [](const Status&, std::string_view) { UPSHOT_CHECK_OK(upshot::DataLoss("no log")); };
  const std::string words = handled(dies, fail_a_check);
  CHECK((contains(words, "NotFoundError: x\n") && contains(words, "DataLossError: no log\n")));
}

TEST_CASE("setting the abort handler gives the one before, and null restores the default", "[fork]") {
  CHECK(upshot::set_abort_handler(repeat) == nullptr);
  CHECK(upshot::set_abort_handler(nullptr) == repeat);
  CHECK(last_words(fail_a_check).starts_with("upshot: UPSHOT_CHECK_OK("));
}

TEST_CASE("pieces after UPSHOT_CHECK_OK make a context, and are evaluated only on failure", "[fork]") {
  int calls = 0;
  if (calls == 0) UPSHOT_CHECK_OK(upshot::Result<int>(1)) << ++calls;
  CHECK(calls == 0);
  CHECK(handled(repeat, [] {
          UPSHOT_CHECK_OK(upshot::Result<int, NotReady>(NotReady{})) << "on port " << 80;
        }).ends_with("failed\nUnavailableError: on port 80: not ready]"));
}
