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

TEST_CASE("a char pointer and a literal compare as text, and null equals no text") {
  const std::string text = "train";
  const char* const mode = text.c_str();
  const char* const null = nullptr;
  char buffer[5] = {'t', 'r', 'a', 'i', 'n'};
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(mode, "train"); UPSHOT_ENSURE_LT("serve", mode);
                UPSHOT_ENSURE_EQ(buffer, "train"); UPSHOT_ENSURE_NE(null, "");
                UPSHOT_ENSURE_NE(text, null)) == "passed");
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(mode, "serve")) ==
        "check failed (expected mode == \"serve\", but got train and serve)");
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(null, "(null)")).ends_with("but got (null) and (null))"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(null, text)).ends_with("but got (null) and train)"));
}

TEST_CASE("a zero byte does not cut a literal in a check") {
  char wrong[4] = {0, 'b', 'a', 'd'};
  const std::string magic("\0asm", 4);
  CHECK(OUTCOME(UPSHOT_ENSURE_NE(wrong, "\0asm"); UPSHOT_ENSURE_EQ(magic, "\0asm")) == "passed");
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(std::string(), "\0asm")).ends_with("but got  and " + magic + ")"));
}

TEST_CASE("two pointers, a buffer and a table of bytes compare as addresses") {
  const std::string text = "ab";
  char buffer[] = "ab";
  static constexpr char kTable[] = {'a', 'b'};
  const char* const second = kTable + 1;
  CHECK(OUTCOME(UPSHOT_ENSURE_NE(text.c_str(), +buffer); UPSHOT_ENSURE_NE(text.c_str(), buffer);
                UPSHOT_ENSURE_GT(second, kTable)) == "passed");
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(second, kTable))
            .ends_with(upshot::format("but got %p and %p)", second, +kTable)));
}

TEST_CASE("two unequal numbers are never shown alike") {
  CHECK(OUTCOME(UPSHOT_ENSURE_LE(0.1F, 0.1)).ends_with("but got 0.10000000149011612 and 0.1)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(0.1F, 0.2F)).ends_with("but got 0.1 and 0.2)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ('1', 1)).ends_with("but got 49 and 1)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ('1', '2')).ends_with("but got 1 and 2)"));
}

namespace {

struct Limits {
  static const int kMostDimensions = 8;  // These two have no definitions.
  static const bool kEnabled = true;
};

struct Outline {
  std::vector<Outline> sections;
  auto begin() const { return sections.begin(); }
  auto end() const { return sections.end(); }
  bool operator==(const Outline& other) const { return sections.size() == other.sections.size(); }
};

// It compiles without a warning of a missing return.
upshot::Result<int> width_of(char type) {
  if (type == 'f') return 4;
  UPSHOT_ENSURE(false, upshot::InvalidArgument("no type %c", type));
}

}  // namespace

TEST_CASE("an operand may be a static const member, or a range of its own kind") {
  CHECK(OUTCOME(UPSHOT_ENSURE(Limits::kEnabled); UPSHOT_ENSURE_LE(9, Limits::kMostDimensions))
            .ends_with("but got 9 and 8)"));
  CHECK(OUTCOME(UPSHOT_ENSURE_EQ(std::optional(1), Limits::kMostDimensions)).ends_with("but got 1 and 8)"));
  CHECK(
      OUTCOME(UPSHOT_ENSURE_NE(Outline{}, Outline{})).ends_with("but got (unprintable) and (unprintable))"));
}

TEST_CASE("a check of false may end a function") {
  CHECK(width_of('x').error().message() == "no type x (expected false)");
}
