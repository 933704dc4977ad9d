// Contexts on demand: the _WITH macros, and pieces after <<.
#include <any>
#include <memory>
#include <ostream>
#include <stdexcept>

#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Result;
using upshot::Status;

namespace {

Result<int> positive(int x) {
  if (x <= 0) return upshot::OutOfRange("%d", x);
  return x;
}

template <class A, class B>
Result<A> first_of(A a, B /*b*/) {
  return positive(a);
}

std::vector<int> hops_after(int line, const Status& error) {
  std::vector<int> lines;
  for (const upshot::Location& hop : error.return_trace()) lines.push_back(hop.line() - line);
  return lines;
}

}  // namespace

TEST_CASE("each _WITH macro adds its context and its line") {
  const int line = __LINE__;
  const auto a = [](int x) -> Result<long> { return UPSHOT_TRY_WITH(positive(x), "try %d", x); };
  const auto b = [&](int x) -> Result<std::any> {
    UPSHOT_ASSIGN_OR_RETURN_WITH(const long y, a(x), "assign");
    return y;
  };
  const auto c = [&](int x) -> Status {
    UPSHOT_RETURN_IF_ERROR_WITH(b(x), std::string("100%s"));
    return upshot::Ok();
  };
  CHECK(c(1).ok());
  CHECK(c(0) == positive(0).context("try %d", 0).context("assign").context("100%%s").status());
  CHECK(hops_after(line, c(0)) == std::vector{1, 3, 7});
  CHECK(hops_after(line, c(0).detached()) == std::vector{1, 3, 7});
  CHECK(c(0).redacted().message() == "<redacted>: assign: try <redacted>: <redacted>");
}

TEST_CASE("a context's arguments and pieces are evaluated only on failure") {
  int described = 0;
  const auto run = [&](int x) -> Result<int> {
    UPSHOT_RETURN_IF_ERROR_WITH(positive(x), "%d", ++described);
    UPSHOT_RETURN_IF_ERROR(positive(x - 1)) << ++described;
    UPSHOT_ENSURE_GT(x, 2) << ++described;
    UPSHOT_ASSIGN_OR_RETURN_WITH((const auto [a, b]), (Result<std::pair<int, int>>(std::in_place, x, 1)),
                                 "%d", ++described);
    return UPSHOT_TRY_WITH((first_of<int, int>(a, b)), "%d", ++described);
  };
  CHECK(run(3) == 3);
  CHECK(described == 0);
  CHECK(run(0).error().message() == "1: 0");
  CHECK(run(1).error().message() == "2: 0");
  CHECK(run(2).error().message() == "3: check failed (expected x > 2, but got 2 and 2)");
}

TEST_CASE("a context can be put on any operand") {
  const int line = __LINE__;
  const auto with = [](const auto& operand) -> Status {
    UPSHOT_RETURN_IF_ERROR_WITH(operand, "c %d", 1);
    return upshot::Ok();
  };
  const auto taken = [](const auto& operand) -> Status {
    UPSHOT_TRY_WITH(operand, "c %d", 1);
    return upshot::Ok();
  };
  const auto streamed = [](const auto& operand) -> Status {
    UPSHOT_RETURN_IF_ERROR(operand) << "c " << 1;
    return upshot::Ok();
  };
  const auto check = [&](const auto& operand, const Status& plain) {
    CHECK(with(operand) == plain.context("c 1"));
    CHECK(taken(operand) == plain.context("c 1"));
    CHECK(streamed(operand) == plain.context("c 1"));
    CHECK(with(operand).origin().line() == line + 2);
    CHECK(taken(operand).origin().line() == line + 6);
    CHECK(streamed(operand).origin().line() == line + 10);
    CHECK(hops_after(line, streamed(operand)) == std::vector{10});
  };
  check(Result<int, NoSuchKey>(NoSuchKey{"k"}), NoSuchKey{"k"});
  check(upshot::OneOf<NotReady, NoSuchKey>(NotReady{}), NotReady{});
  const std::error_code timed_out = std::make_error_code(std::errc::timed_out);
  check(timed_out, upshot::from_error_code(timed_out));
}

TEST_CASE("pieces print as %v does and make one context, which redaction hides whole") {
  const auto run = []() -> Result<std::unique_ptr<int>> {
    UPSHOT_RETURN_IF_ERROR(positive(0).context("inner"))
        << "100%s " << 1.5 << ' ' << std::vector{1, 2} << upshot::safe(true) << Code::Aborted
        << std::endl;  // NOLINT(performance-avoid-endl)
    return nullptr;
  };
  CHECK(run().error().message() == "100%s 1.5 [1, 2]trueAbortedError\n: inner: 0");
  CHECK(run().error().redacted().message() == "<redacted>: inner: <redacted>");
}

TEST_CASE("pieces follow each kind of check") {
  const auto typed = [](int x) -> Status {
    UPSHOT_ENSURE_EQ(x, 64, WrongByteCount{x, 64}) << "filling " << x;
    return upshot::Ok();
  };
  CHECK(typed(3).message() == "filling 3: got 3 bytes, need 64 (expected x == 64, but got 3 and 64)");
  CHECK(typed(3).is<WrongByteCount>());
  CHECK(typed(3).return_trace().size() == 1);
  const auto enforced = [](const std::string& name) {
    UPSHOT_ENFORCE_NE(name, "", upshot::InvalidArgument("no name")) << "in " << 7;
    UPSHOT_ENFORCE(name != "x", NotReady{}) << "for " << name;
    UPSHOT_ENFORCE(name != "y", NotReady{});
  };
  CHECK(upshot::catching([&] { enforced(""); }).message() ==
        "in 7: no name (expected name != \"\", but got  and )");
  CHECK(upshot::catching([&] { enforced("x"); }).message() == "for x: not ready (expected name != \"x\")");
  CHECK(upshot::catching([&] { enforced("y"); }).is<NotReady>());
  CHECK(upshot::catching([&] { enforced("z"); }).ok());
}

TEST_CASE("a macro with pieces is one statement") {
  const auto run = [](bool first, int x) -> Result<int> {
    // clang-format off
    if (first) UPSHOT_RETURN_IF_ERROR(positive(x)) << "if"; else UPSHOT_ENSURE(x > 0) << "else";
    if (first) UPSHOT_RETURN_IF_ERROR(positive(x - 1));
    for (int i = 0; i < 2; ++i) UPSHOT_ENSURE(x != 5 + i, upshot::Aborted("%d", i));
    // clang-format on
    return x;
  };
  CHECK(run(true, 0).error().message() == "if: 0");
  CHECK(run(false, 0).error().message() == "else: check failed (expected x > 0)");
  CHECK(run(false, 6).error().message() == "1 (expected x != 5 + i)");
  CHECK(run(true, 2) == 2);
}

TEST_CASE("a piece that throws drops the error, and leaks nothing") {
  const auto owner = std::make_shared<int>();
  const auto run = [&](const auto& piece) -> Status {
    UPSHOT_RETURN_IF_ERROR(upshot::catching([&] { throw owner; })) << "a" << piece();
    return upshot::Ok();
  };
  CHECK_THROWS_AS(run([]() -> int { throw std::runtime_error("piece"); }), std::runtime_error);
  CHECK(owner.use_count() == 1);
}
