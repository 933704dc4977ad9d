#include "upshot/tool.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "death.h"
#include "support.h"
#include "upshot/interop/portable.h"

namespace tool {

using upshot::Help;
using upshot::Result;
using upshot::Status;

Status two_mistakes() {
  return upshot::join(upshot::OutOfRange("900 is over 64").context("threads"),
                      upshot::InvalidArgument("unknown dtype 'f64'").attach(Help{"use f32, f16 or i8"}))
      .context("loading the configuration");
}

// What run_main writes, and then its result in brackets.
template <class F>
std::string run(F f) {
  return last_words([&] {
    std::fprintf(stderr, "[%d]", upshot::run_main(f));
    std::abort();
  });
}

TEST_CASE("each Help stands under its error, in the order attached") {
  const Status cause = upshot::DataLoss("torn").attach(Help{"restore it"});
  const Status error = two_mistakes().attach(Help{"first"}).caused_by(cause).attach(Help{"second\n\x1b[2J"});
  const std::string summary =
      "loading the configuration: 2 errors\n"
      "  help: first\n"
      "  help: second\\n\\x1b[2J\n"
      "  threads: 900 is over 64\n"
      "  unknown dtype 'f64'\n"
      "    help: use f32, f16 or i8\n"
      "  caused by: torn\n"
      "    help: restore it";
  CHECK(error.summary() == summary);
  CHECK(error.detached().summary() == summary);
  CHECK(upshot::from_portable(upshot::to_portable(error)).summary() == summary);
  CHECK(contains(error.report(), "2 errors\n  help: first\n  help: second\\n\\x1b[2J\n"));
  CHECK(contains(error.report(), "unknown dtype 'f64'\n    help: use f32, f16 or i8\n"));
  CHECK(!contains(error.message(), "first"));
  CHECK(!contains(error.redacted().report(), "help"));
}

TEST_CASE("the public gets a Help only with the message") {
  const auto sent = [](const Status& error, upshot::Audience to = upshot::Audience::Public) {
    return upshot::from_portable(upshot::to_portable(error, {to})).is<Help>();
  };
  const Status mistake = upshot::InvalidArgument("no").attach(Help{"yes"});
  const Status fault = upshot::Internal("no").attach(Help{"see /etc/keys"});
  CHECK(sent(mistake));
  CHECK(sent(upshot::join(mistake, mistake)));
  CHECK(sent(fault, upshot::Audience::Trusted));
  CHECK(upshot::to_portable(fault, {}).details.empty());
  CHECK(!sent(upshot::join(mistake, upshot::DataLoss("torn"))));
  const Status from_a_peer =
      upshot::from_portable(upshot::to_portable(mistake), upshot::Code::InvalidArgument);
  CHECK(!sent(from_a_peer.attach(Help{"about the peer's words"})));
}

TEST_CASE("run_main gives 0, or the int", "[fork]") {
  CHECK(run([] { return Status(); }) == "[0]");
  CHECK(run([] { return Result<void>(); }) == "[0]");
  CHECK(run([] { return Result<int>(3); }) == "[3]");
  CHECK(run([] { return Result<int, NotReady>(2); }) == "[2]");
}

TEST_CASE("run_main prints the summary of an error or an exception, and gives 1", "[fork]") {
  CHECK(run(two_mistakes) ==
        "error: loading the configuration: 2 errors\n"
        "  threads: 900 is over 64\n"
        "  unknown dtype 'f64'\n"
        "    help: use f32, f16 or i8\n"
        "[1]");
  CHECK(run([] { return Result<int, NotReady>(NotReady{}); }) == "error: not ready\n[1]");
  CHECK(run([] { return upshot::NotFound(std::string("100%s")); }) == "error: 100%s\n[1]");
  CHECK(run([] { return upshot::NotFound(""); }) == "error: NotFoundError\n[1]");
  CHECK(run([]() -> Status { throw std::out_of_range("9"); }) == "error: std::out_of_range: 9\n[1]");
}

TEST_CASE("run_main prints the report if stack traces are on", "[fork]") {
  const std::string words = run([] {
    upshot::capture_stack_traces(true);
    return upshot::NotFound("no model");
  });
  CHECK(words.starts_with("error: NotFoundError: no model\n  at   "));
  CHECK(contains(words, "\n  stack\n"));
  CHECK(!contains(words, "\n\n"));
  CHECK(words.ends_with("\n[1]"));
}

}  // namespace tool
