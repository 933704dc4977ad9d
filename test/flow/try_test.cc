#include "upshot/try.h"

#include <any>
#include <coroutine>
#include <map>
#include <memory>

#include "death.h"
#include "support.h"

using upshot::Code;
using upshot::Result;
using upshot::Status;

namespace {

struct Answer {
  int number;
  std::string body;
};

enum class Verdict { kFine, kBad };
enum class Lookup { kFound, kBusy, kMissing };

}  // namespace

template <>
struct upshot::Adapter<Answer> {
  static bool ok(const Answer& reply) { return reply.number == 200; }
  static Status to_status(const Answer& reply) { return External("reply %d", reply.number); }
  static std::string value(Answer&& reply) { return std::move(reply.body); }
  static Answer from_status(const Status& status) { return {http_status(status.code()), status.message()}; }
};

template <>
struct upshot::Adapter<Lookup> {
  static bool ok(Lookup lookup) { return lookup == Lookup::kFound; }
  static OneOf<NotReady, NoSuchKey> to_status(Lookup lookup) {
    if (lookup == Lookup::kBusy) return NotReady{};
    return NoSuchKey{"k"};
  }
};

// A faulty adapter, which calls a failure OK.
template <>
struct upshot::Adapter<Verdict> {
  static bool ok(Verdict verdict) { return verdict == Verdict::kFine; }
  static Status to_status(Verdict /*verdict*/) { return Ok(); }
};

namespace {

Result<int> above_zero(int x) {
  if (x <= 0) return upshot::OutOfRange("%d", x);
  return x;
}

template <class A, class B>
Result<std::pair<A, B>> pair_of(A a, B b) {
  return std::pair{a, b};
}

struct Holder {
  Result<std::string> result = std::string(50, 'x');
  Result<std::string>& result_ref() { return result; }
};

struct Task {
  struct promise_type {
    std::shared_ptr<std::optional<Result<int>>> slot = std::make_shared<std::optional<Result<int>>>();
    Task get_return_object() { return {slot}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    template <class U>
    void return_value(U&& value) {
      slot->emplace(std::forward<U>(value));
    }
    static void unhandled_exception() {}
  };
  std::shared_ptr<std::optional<Result<int>>> slot;

  static bool await_ready() { return true; }
  static void await_suspend(std::coroutine_handle<> /*handle*/) {}
  Result<int> await_resume() const { return **slot; }
};

// Suspends until the test resumes `paused`, and then gives its number.
std::coroutine_handle<> paused;
struct Paused {
  int number;
  static bool await_ready() { return false; }
  static void await_suspend(std::coroutine_handle<> handle) { paused = handle; }
  int await_resume() const { return number; }
};

Task leaf(int x) { co_return above_zero(x); }

template <class Unused, class T>
Task leaf_of(const Unused& /*unused*/, T x) {
  co_return above_zero(x);
}

Task sum(int a, int b) {
  UPSHOT_CO_RETURN_IF_ERROR(above_zero(a));
  UPSHOT_CO_ASSIGN_OR_RETURN(const int value, co_await leaf(b));
  co_return a + value;
}

Task described(int x) {
  UPSHOT_CO_RETURN_IF_ERROR(co_await leaf(x)) << "first " << (co_await leaf(9)).value();
  UPSHOT_CO_RETURN_IF_ERROR_WITH(co_await leaf(x - 1), "second %d", x);
  UPSHOT_CO_ASSIGN_OR_RETURN_WITH(const int third, co_await leaf(x - 2), "third %s", std::to_string(x));
  UPSHOT_CO_ASSIGN_OR_RETURN(const int fourth,
                             co_await leaf_of<std::string, int>(std::string(40, 'x'), x - 3));
  UPSHOT_CO_ENSURE_NE(co_await leaf(x), 4, NoSuchKey{std::string(40, 'k')}) << "fifth";
  UPSHOT_CO_ENSURE((co_await leaf(x)).value() != 5, upshot::Aborted("sixth"));
  co_return third + fourth;
}

// Each check fails for one x, after an operand that really suspends.
Task checked(int x) {
  UPSHOT_CO_ENSURE(co_await Paused{x} != 1);
  UPSHOT_CO_ENSURE_NOT_NULL(co_await Paused{x} == 2 ? nullptr : &x);
  UPSHOT_CO_ENSURE_EQ(co_await Paused{x} == 3, false);
  UPSHOT_CO_ENSURE_LT(co_await Paused{x}, 9);
  UPSHOT_CO_ENSURE_LE(co_await Paused{x}, 7);
  UPSHOT_CO_ENSURE_GT(co_await Paused{x}, 4);
  UPSHOT_CO_ENSURE_GE(co_await Paused{x}, 6);
  co_return x;
}

using Failure = upshot::internal::Failure;

}  // namespace

static_assert(!std::is_convertible_v<Failure, std::optional<int>> && !std::is_convertible_v<Failure, bool>);
static_assert(!std::is_convertible_v<Failure, std::any> && !std::is_convertible_v<Failure, Verdict>);

TEST_CASE("each macro returns the error and records its line, innermost first") {
  const int line = __LINE__;
  const auto a = []() -> Result<long> { return UPSHOT_TRY(above_zero(0)); };
  const auto b = [&]() -> Result<std::any> {
    UPSHOT_ASSIGN_OR_RETURN(const long x, a());
    return x;
  };
  const auto c = [&]() -> Status {
    UPSHOT_RETURN_IF_ERROR(b());
    return upshot::Ok();
  };
  const Status error = c();
  std::vector<int> lines;
  for (const upshot::Location& place : error.return_trace()) lines.push_back(place.line() - line);
  CHECK(lines == std::vector{1, 3, 7});
  CHECK(error.to_string() == "OutOfRangeError: 0");
}

TEST_CASE("the macros nest, share a line, take template commas and assign to members") {
  int calls = 0;
  std::pair<int, char> member;
  const auto run = [&](int x) -> Result<int> {
    // clang-format off
    UPSHOT_ASSIGN_OR_RETURN(member.first, above_zero(++calls)); UPSHOT_ASSIGN_OR_RETURN(auto pair, pair_of<int, int>(1, 2));
    if (x == 0) UPSHOT_RETURN_IF_ERROR(above_zero(-7)); else UPSHOT_RETURN_IF_ERROR(pair_of<int, int>(++calls, 2));
    // clang-format on
    UPSHOT_TRY(Status());
    UPSHOT_TRY(Result<void>());
    UPSHOT_TRY(above_zero(++calls));
    return UPSHOT_TRY(above_zero(UPSHOT_TRY(above_zero(x)) - 1)) +
           UPSHOT_TRY(pair_of<int, int>(10, 0)).first + pair.second;
  };
  CHECK(run(5) == 16);
  CHECK((calls == 3 && member.first == 1));
  CHECK(run(0).error().message() == "-7");
  CHECK(run(1).error().message() == "0");
}

TEST_CASE("an lvalue operand is left intact") {
  Result<std::string> text = std::string(50, 'x');
  Result<std::unique_ptr<int>> pointer = std::make_unique<int>(1);
  Status error = upshot::NotFound("x");
  const auto run = [&]() -> Status {
    UPSHOT_ASSIGN_OR_RETURN(const std::string copy, text);
    CHECK(UPSHOT_TRY(text) == copy);
    UPSHOT_RETURN_IF_ERROR(pointer);
    const auto moved = UPSHOT_TRY(std::move(pointer));
    CHECK(*moved == 1);
    UPSHOT_RETURN_IF_ERROR(error);
    return upshot::Ok();
  };
  const Status returned = run();
  CHECK(returned.to_string() == "NotFoundError: x");
  CHECK(returned.return_trace().size() == 1);
  CHECK(error.return_trace().empty());
  CHECK((error.message() == "x" && text == std::string(50, 'x')));
}

TEST_CASE("a reference comes out as an lvalue, and a reference into a temporary does not dangle") {
  int target = 0;
  const auto run = [&]() -> Result<std::string> {
    UPSHOT_TRY(Result<int&>(target)) = 1;
    UPSHOT_ASSIGN_OR_RETURN(int& same, Result<int&>(target));
    ++same;
    UPSHOT_RETURN_IF_ERROR(Holder().result_ref());
    UPSHOT_ASSIGN_OR_RETURN(const auto& first, Holder().result_ref());
    const auto& second = UPSHOT_TRY(Holder().result_ref());
    return first + second;
  };
  CHECK(run() == std::string(100, 'x'));
  CHECK(target == 2);
}

TEST_CASE("the macros work in coroutines") {
  CHECK(**sum(1, 2).slot == 3);
  CHECK((*sum(-1, 2).slot)->error().message() == "-1");
  CHECK((*sum(1, -2).slot)->error().return_trace().size() == 1);
}

TEST_CASE("contexts and checks work in coroutines") {
  const auto message = [](int x) { return (*described(x).slot)->error().message(); };
  CHECK(message(0) == "first 9: 0");
  CHECK(message(1) == "second 1: 0");
  CHECK(message(2) == "third 2: 0");
  CHECK(message(3) == "0");
  CHECK(message(4) ==
        "fifth: no key " + std::string(40, 'k') + " (expected co_await leaf(x) != 4, but got 4 and 4)");
  CHECK(message(5) == "sixth (expected (co_await leaf(x)).value() != 5)");
  CHECK(**described(6).slot == 7);
}

TEST_CASE("an Adapter may give a closed set") {
  using Set = upshot::OneOf<NotReady, NoSuchKey>;
  const auto closed = [](Lookup lookup) -> Result<int, Set> {
    UPSHOT_RETURN_IF_ERROR(lookup);
    UPSHOT_TRY(lookup);
    return 1;
  };
  CHECK(closed(Lookup::kFound) == 1);
  CHECK(closed(Lookup::kBusy) == NotReady{});
  CHECK(upshot::to_status(Lookup::kMissing) == NoSuchKey{"k"});
}

TEST_CASE("a type with an Adapter is an operand and a return type") {
  const auto in = [](const Answer& reply) -> Result<std::string> { return UPSHOT_TRY(reply); };
  const auto out = [](int x) -> Answer { return {200, std::to_string(UPSHOT_TRY(above_zero(x)))}; };
  const auto judge = [](Verdict verdict) -> Status {
    UPSHOT_RETURN_IF_ERROR(verdict);
    return upshot::Ok();
  };
  CHECK(in(out(4)) == "4");
  CHECK(in(out(0)).error().to_string() == "ExternalError: reply 400");
  CHECK(judge(Verdict::kFine).ok());
  CHECK(judge(Verdict::kBad).code() == Code::Internal);
}

TEST_CASE("a foreign operand's origin is its macro") {
  const int line = __LINE__ + 1;
  const auto in = [](const Answer& reply) -> Result<std::string> { return UPSHOT_TRY(reply); };
  const upshot::Location origin = in({400, ""}).error().origin();
  CHECK(origin.line() == line);
  CHECK(std::string_view(origin.file()).ends_with("try_test.cc"));
}

TEST_CASE("UPSHOT_CHECK_OK aborts with the expression and the report", "[fork]") {
  UPSHOT_CHECK_OK(above_zero(1));
  const int line = __LINE__ + 1;
  const std::string words = last_words([] { UPSHOT_CHECK_OK(above_zero(4 % 2)); });
  CHECK(words.starts_with("upshot: UPSHOT_CHECK_OK(above_zero(4 % 2)) failed\nOutOfRangeError: 0\n"));
  CHECK(contains(words, "  via  " __FILE__ ":" + std::to_string(line) + " in "));
}

TEST_CASE("a target in parentheses may have a comma") {
  std::pair<int, int> target;
  auto* const pointer = &target;
  const auto run = [&]() -> Result<int> {
    UPSHOT_ASSIGN_OR_RETURN((const auto [a, b]), pair_of(1, 2));
    UPSHOT_ASSIGN_OR_RETURN((*pointer).second, above_zero(a + b));
    return target.second;
  };
  CHECK(run() == 3);
}

TEST_CASE("each check works in a coroutine that suspends inside it") {
  const auto outcome = [](int x) {
    const Task task = checked(x);
    while (paused) std::exchange(paused, nullptr).resume();
    return upshot::format("%v", task.await_resume());
  };
  CHECK(outcome(1).ends_with("(expected co_await Paused{x} != 1)"));
  CHECK(outcome(2).ends_with("nullptr : &x != nullptr)"));
  CHECK(outcome(3).ends_with("== false, but got true and false)"));
  CHECK(outcome(9).ends_with("< 9, but got 9 and 9)"));
  CHECK(outcome(8).ends_with("<= 7, but got 8 and 7)"));
  CHECK(outcome(4).ends_with("> 4, but got 4 and 4)"));
  CHECK(outcome(5).ends_with(">= 6, but got 5 and 6)"));
  CHECK(outcome(6) == "6");
}
