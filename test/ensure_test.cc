#include "upshot/ensure.h"

#include <cmath>
#include <memory>

#include <atomic>

#include "support.h"

using upshot::Status;

// The message of the error that the checks return, or "passed".
#define OUTCOME(...)                  \
  [&]() -> Status {                   \
    __VA_ARGS__;                      \
    return upshot::Unknown("passed"); \
  }()                                 \
               .message()

TEST_CASE("a failed check adds the expressions and both values") {
  const int rank = 3;
  const std::unique_ptr<int> none;
  const auto bad = [] { return upshot::InvalidArgument("bad rank"); };
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(rank, 4, bad())) == "bad rank (expected rank == 4, but got 3 and 4)");
  CHECK(OUTCOME(UPSHOT_ENSURE_NE(rank, 3, bad())) == "bad rank (expected rank != 3, but got 3 and 3)");
  CHECK(OUTCOME(UPSHOT_ENSURE_LT(rank, 2.5, bad())) == "bad rank (expected rank < 2.5, but got 3 and 2.5)");
  CHECK(OUTCOME(UPSHOT_ENSURE_LE(rank, 2, bad())) == "bad rank (expected rank <= 2, but got 3 and 2)");
  CHECK(OUTCOME(UPSHOT_ENSURE_GT(rank, 3, bad())) == "bad rank (expected rank > 3, but got 3 and 3)");
  CHECK(OUTCOME(UPSHOT_ENSURE_GE(rank, 4, bad().context("c"))) ==
        "c: bad rank (expected rank >= 4, but got 3 and 4)");
  CHECK(OUTCOME(UPSHOT_ENSURE(rank % 2 == 0, bad())) == "bad rank (expected rank % 2 == 0)");
  CHECK(OUTCOME(UPSHOT_ENSURE_NOT_NULL(none, WrongByteCount{1, 2})) ==
        "got 1 bytes, need 2 (expected none != nullptr)");
}

TEST_CASE("a check that holds evaluates its operands once and its error never") {
  int calls = 0;
  const auto error = [&] { return upshot::Internal("%d", calls += 100); };
  const auto run = [&]() -> Status {
    UPSHOT_ENSURE_EQ(++calls, 1, error());
    UPSHOT_ENSURE_LE(++calls, 2U, error());
    UPSHOT_ENSURE_GE(++calls, 3L, error());
    UPSHOT_ENSURE_NOT_NULL(&++calls, error());
    // clang-format off
    if (calls == 0) UPSHOT_ENSURE(false); else UPSHOT_ENSURE(++calls, error());
    // clang-format on
    return upshot::Ok();
  };
  CHECK(run().ok());
  CHECK(calls == 5);
}

TEST_CASE("the error defaults to Internal, and is never OK") {
  const int line = __LINE__ + 2;
  const Status error = []() -> Status {
    UPSHOT_ENSURE(1 > 2);
    return upshot::Ok();
  }();
  CHECK(error.to_string() == "InternalError: check failed (expected 1 > 2)");
  CHECK((error.origin().line() == line && error.return_trace().at(0).line() == line));
  CHECK(OUTCOME(UPSHOT_ENSURE(false, Status())) ==
        "an OK Status was given where an error was needed (expected false)");
}

TEST_CASE("a check shows the values of atomics, optionals and Results") {
  const auto equal = [](const auto& a, const auto& b) -> Status {
    UPSHOT_ENSURE_EQ(a, b);
    return upshot::Ok();
  };
  CHECK(equal(std::atomic<int>(-1), 4294967295U).message().ends_with("but got -1 and 4294967295)"));
  CHECK(equal(std::optional(1), std::nullopt).message().ends_with("but got 1 and nullopt)"));
  CHECK(equal(upshot::Result<int>(NotReady{}), 2)
            .message()
            .ends_with("but got UnavailableError: not ready and 2)"));
}

TEST_CASE("comparisons are right across signedness") {
  const std::size_t one = 1;
  CHECK(OUTCOME(UPSHOT_ENSURE_LT(-1, one); UPSHOT_ENSURE_GT(one, -1); UPSHOT_ENSURE_NE(-1, SIZE_MAX)) ==
        "passed");
  CHECK(OUTCOME(UPSHOT_ENSURE_GE(-1, one)) == "check failed (expected -1 >= one, but got -1 and 1)");
  CHECK(OUTCOME(UPSHOT_ENSURE_LE(std::nan(""), 1)).ends_with("but got nan and 1)"));
}

TEST_CASE("operands may be temporaries, bit-fields, ranges, pointers or unprintable") {
  const auto words = [] { return std::vector<std::string>{std::string(20, 'a')}; };
  const struct {
    unsigned bits : 3;
  } packed{5};
  const std::vector dims = {1, 3};
  const char unterminated[1] = {'x'};
  const char* const pointer = unterminated;
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(words()[0], "b")).ends_with("but got aaaaaaaaaaaaaaaaaaaa and b)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(packed.bits, 4)).ends_with("but got 5 and 4)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(dims, std::vector{2})).ends_with("but got [1, 3] and [2])"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(pointer, nullptr))
            .ends_with(upshot::format("but got %p and (nil))", pointer)));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(dims.begin(), dims.end()))
            .ends_with("but got (unprintable) and (unprintable))"));
}
