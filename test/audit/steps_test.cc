// fail_each_step: what is a step, and what becomes of it.
#include <atomic>
#include <coroutine>
#include <optional>
#include <regex>
#include <thread>

#include "death.h"
#include "support.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"
#include "upshot/testing/audit.h"

namespace steps {

using upshot::Code;
using upshot::Result;
using upshot::Status;
using namespace upshot::testing;
using enum Fate;
using Fates = std::vector<Fate>;

int evaluated = 0;

Status fine() { return ++evaluated, Status(); }
Result<int> one() { return ++evaluated, 1; }
Result<int, NotReady> closed_one() { return 1; }

[[gnu::noinline]] Status one_step() {
  UPSHOT_RETURN_IF_ERROR(fine());
  return {};
}

Fates fates_in(const Audit& audit) {
  Fates fates;
  for (const Step& step : audit.steps) fates.push_back(step.fate);
  return fates;
}

std::string table_of(const Audit& audit) { return upshot::format("%v", audit); }

Status each_form() {
  UPSHOT_TRY(one());
  UPSHOT_TRY_WITH(one(), "with %d", 1);
  UPSHOT_RETURN_IF_ERROR(fine()) << "a piece";
  UPSHOT_RETURN_IF_ERROR_WITH(fine(), "with %d", 2);
  UPSHOT_ASSIGN_OR_RETURN(const int a, one());
  UPSHOT_ASSIGN_OR_RETURN_WITH(const int b, one(), "with %d", 3);
  UPSHOT_ENSURE(++evaluated > 0) << "a piece";
  UPSHOT_ENSURE_EQ(a, b + 0 * ++evaluated, upshot::Aborted("%d", evaluated += 100));
  UPSHOT_RETURN_IF_ERROR((++evaluated, std::error_code()));
  return {};
}

constexpr Result<int, NotReady> no_steps(int x) {
  UPSHOT_ENSURE_GT(x, 0, NotReady{});
  UPSHOT_RETURN_IF_ERROR(Result<void, NotReady>());
  UPSHOT_ASSIGN_OR_RETURN(const int y, Result<int, NotReady>(x));
  return y;
}
static_assert(*no_steps(2) == 2 && !no_steps(0).ok());

template <class T>
Status in_a_template(const T& operand) {
  UPSHOT_RETURN_IF_ERROR(operand);
  return {};
}

struct Lazy {
  struct promise_type {
    std::optional<Result<int>> result;
    Lazy get_return_object() { return Lazy(std::coroutine_handle<promise_type>::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(Result<int> value) { result.emplace(std::move(value)); }
    static void unhandled_exception() {}
  };

  explicit Lazy(std::coroutine_handle<promise_type> started) : handle(started) {}
  Lazy(Lazy&& other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Lazy() {
    if (handle) handle.destroy();
  }
  static bool await_ready() { return true; }
  static void await_suspend(std::coroutine_handle<> /*caller*/) {}
  Result<int> await_resume() const { return handle.resume(), *std::move(handle.promise().result); }

  std::coroutine_handle<promise_type> handle;
};

Lazy lazy_one() { co_return one(); }

Lazy in_a_coroutine() {
  UPSHOT_CO_RETURN_IF_ERROR(co_await lazy_one()) << "a piece";
  UPSHOT_CO_RETURN_IF_ERROR_WITH(co_await lazy_one(), "with %d", 1);
  UPSHOT_CO_ASSIGN_OR_RETURN(const int a, co_await lazy_one());
  UPSHOT_CO_ASSIGN_OR_RETURN_WITH(const int b, co_await lazy_one(), "with %d", 2);
  UPSHOT_CO_ENSURE_EQ(a, b + 0 * ++evaluated);
  co_return a;
}

[[gnu::noinline]] Status two_steps() {
  UPSHOT_RETURN_IF_ERROR(fine());
  UPSHOT_RETURN_IF_ERROR(one());
  return {};
}
[[gnu::noinline]] void swallow_both() { two_steps().ignore(); }
[[gnu::noinline]] Status replace() { return one_step().ok() ? Status() : upshot::NotFound("other\n"); }
[[gnu::noinline]] Status with_mistakes() {
  UPSHOT_RETURN_IF_ERROR(replace());
  swallow_both();
  return {};
}
[[gnu::noinline]] void drop_unread_in_a_container() { const std::vector<Status> outcomes = {one_step()}; }

TEST_CASE("each macro is a step, which fails without evaluating its operand") {
  std::vector<int> counts;
  const auto work = [&] {
    evaluated = 0;
    Status outcome = each_form();
    counts.push_back(evaluated);
    return outcome;
  };
  const Audit audit = fail_each_step(work, Code::Unavailable);
  CHECK(audit.clean.ok());
  CHECK(counts == std::vector{9, 0, 1, 2, 3, 4, 5, 6, 7, 8});
  REQUIRE(fates_in(audit) == Fates(9, Returned));
  CHECK((audit.count(Returned) == 9 && audit.count(Swallowed) == 0));
  int line = audit.steps[0].where.line();
  for (const Step& step : audit.steps) {
    CHECK((step.where.line() == line && step.outcome.origin().line() == line && step.dropped.empty()));
    ++line;
  }
  CHECK(audit.steps[5].outcome.to_string() == "UnavailableError: with 3: the audit failed this step");
}

TEST_CASE("UPSHOT_ENSURE_VALUE is a step, unless its error is closed") {
  const auto work = []() -> Result<int> {
    return UPSHOT_ENSURE_VALUE(std::optional(1), upshot::NotFound("none")) +
           UPSHOT_ENSURE_VALUE(std::optional(2), NotReady{});
  };
  CHECK(fates_in(fail_each_step(work)) == Fates{Returned});
}

TEST_CASE("closed errors, UPSHOT_CHECK_OK and a plain return are no steps") {
  const auto work = []() -> Result<int> {
    UPSHOT_CHECK_OK(fine());
    UPSHOT_ENSURE(evaluated > 0, NotReady{});
    return UPSHOT_TRY(no_steps(1)) + UPSHOT_TRY(closed_one());
  };
  const Audit audit = fail_each_step(work);
  CHECK(audit.steps.empty());
  CHECK(table_of(audit).starts_with("0 steps\nNothing was tested."));
}

extern "C" int steps_in_a_c_function() {
  return []() -> Status {
    UPSHOT_RETURN_IF_ERROR(fine());
    return {};
  }()
                         .ok()
                     ? 0
                     : 1;
}

TEST_CASE("a function with C linkage has steps too") {
  CHECK(fates_in(fail_each_step([] { steps_in_a_c_function(); })) == Fates{Swallowed});
}

TEST_CASE("a loop's step is failed the first time and the last") {
  std::vector<int> failed_at;
  static const volatile int passes = 1000;
  const Audit audit = fail_each_step([&] {
    for (int i = 0; i < passes; ++i) {
      if (!one_step().ok()) failed_at.push_back(i);
    }
  });
  CHECK(failed_at == std::vector{0, 999});
  CHECK((!audit.steps.at(0).is_last_time && audit.steps.at(1).is_last_time &&
         audit.steps[0].id != audit.steps[1].id));
}

#ifndef __wasm__  // There is no stack to tell paths apart by.
[[gnu::noinline]] void recurse(int depth) {
  depth == 0 ? one_step().ignore() : recurse(depth - 1);
  ++evaluated;
}

[[gnu::noinline]] void recurse_twice() {
  recurse(200);
  recurse(300);
  ++evaluated;
}

template <int N>
[[gnu::noinline]] void caller_number() {
  one_step().ignore();
  evaluated += N + 1;
}

TEST_CASE("each caller of a function makes a step, and a recursion is one path at any depth") {
  const Audit audit = fail_each_step([] { return swallow_both(), two_steps(); });
  CHECK(fates_in(audit) == Fates{Swallowed, Swallowed, Returned, Returned});
  CHECK(!audit.steps[0].path.empty());
  // These two paths differ only far below the 128 frames of a StackTrace.
  const Audit deep = fail_each_step(recurse_twice);
  CHECK((deep.steps.size() == 2 && !deep.steps[1].is_last_time));
  static const volatile int depths = 9;
  CHECK(fail_each_step([] {
          for (int depth = 4; depth < depths; depth += 4) recurse(depth);
        })
            .steps.at(1)
            .is_last_time);
}

TEST_CASE("paths past the limit are left out, and the audit does not pass") {
  const Audit audit = fail_each_step([] {
    []<int... N>(std::integer_sequence<int, N...>) {
      for (const auto caller : {caller_number<N>...}) caller();
    }(std::make_integer_sequence<int, 260>());
  });
  CHECK(audit.steps.size() == 256);
  CHECK(contains(table_of(audit), "Only 256 paths were tested to "));
  CHECK(!audit.passed());
}
#endif

TEST_CASE("after an Adapter a failed run is Returned, and one that succeeds is Swallowed") {
  const auto as_code = []() -> std::error_code {
    UPSHOT_RETURN_IF_ERROR(fine());
    return {};
  };
  CHECK(fates_in(fail_each_step([&] { return as_code() ? upshot::Aborted("other") : Status(); })) ==
        Fates{Returned});
  const Audit dropped = fail_each_step([&] { std::ignore = as_code(); });
  CHECK((fates_in(dropped) == Fates{Swallowed} && dropped.steps[0].dropped.empty()));
}

TEST_CASE("macros inside one another are separate steps") {
  const auto nested = []() -> Result<int> { return UPSHOT_TRY(Result<int>(UPSHOT_TRY(one()))); };
  CHECK(fates_in(fail_each_step(nested)) == Fates{Returned, Returned});
}

TEST_CASE("a step is one statement under a braceless if") {
  const auto work = [](bool first) -> Status {
    // clang-format off
    if (first) UPSHOT_RETURN_IF_ERROR(fine()); else return upshot::Aborted("else");
    if (evaluated < 0) UPSHOT_ENSURE(first);
    // clang-format on
    return {};
  };
  CHECK(fail_each_step([&] { return work(true); }).steps.size() == 1);
  CHECK(fail_each_step([&] { return work(false); }).clean == upshot::Aborted("else"));
}

TEST_CASE("an error is returned if the outcome holds it in any way but as text") {
  using Way = Status (*)(const Status&);
  const auto fate_after = [](Way way) {
    const auto work = [&] {
      const Status status = one_step();
      return status.ok() ? status : way(status);
    };
    return fail_each_step(work).steps.at(0).fate;
  };
  const Way keeping[] = {
      [](const Status& e) { return e.context("c").with_code(Code::Aborted); },
      [](const Status& e) { return upshot::Aborted("a").caused_by(e); },
      [](const Status& e) { return upshot::Aborted("a").also(e); },
      [](const Status& e) { return upshot::join(NotReady{}, upshot::Aborted("a").caused_by(e)); },
      [](const Status& e) { return e.redacted(); },
      [](const Status& e) { return upshot::from_portable(upshot::to_portable(e)); },
  };
  for (const Way way : keeping) CHECK(fate_after(way) == Returned);
  CHECK(fate_after([](const Status& e) { return upshot::Internal(e.message()); }) == Replaced);
  CHECK(fate_after([](const Status&) { return one_step(); }) == Swallowed);
}

TEST_CASE("a run that takes another way does not reach its step, and an old error is not a new one") {
  int runs = 0;
  CHECK(fates_in(fail_each_step([&] { return runs++ == 0 ? one_step() : Status(); })) == Fates{NotReached});
  Status sticky;
  const Audit audit = fail_each_step([&] {
    sticky.update(two_steps());
    return sticky;
  });
  CHECK(fates_in(audit) == Fates{Returned, Replaced});
}

TEST_CASE("steps are found on any thread, and each run fails one", "[threads]") {
  int failures = 0;
  const Audit audit = fail_each_step([&] {
    std::vector<Status> outcomes(8);
    std::vector<std::thread> threads;
    const auto work = []() -> Status {
      UPSHOT_RETURN_IF_ERROR(Status());
      UPSHOT_ENSURE(std::this_thread::get_id() != std::thread::id());
      return {};
    };
    threads.reserve(std::size(outcomes));
    for (Status& outcome : outcomes) threads.emplace_back([&outcome, work] { outcome = work(); });
    for (std::thread& thread : threads) thread.join();
    for (const Status& outcome : outcomes) failures += outcome.ok() ? 0 : 1;
    return upshot::join(outcomes);
  });
  CHECK((fates_in(audit) == Fates(4, Returned) && failures == 4));
}

TEST_CASE("steps in a coroutine fail before their co_await") {
  std::vector<int> counts;
  const Audit audit = fail_each_step([&] {
    evaluated = 0;
    Result<int> outcome = in_a_coroutine().await_resume();
    counts.push_back(evaluated);
    return outcome;
  });
  CHECK(fates_in(audit) == Fates(5, Returned));
  CHECK(counts == std::vector{5, 0, 1, 2, 3, 4});
}

TEST_CASE("a thrown error counts as in catching") {
  CHECK(fates_in(fail_each_step([] { UPSHOT_ENFORCE(evaluated >= 0) << "a piece"; })) == Fates{Returned});
  const auto translate = [] {
    if (!one_step().ok()) throw std::runtime_error("other");
  };
  CHECK(fail_each_step(translate).steps.at(0).outcome.message() == "std::runtime_error: other");
  const auto swallow = [] {
    try {
      upshot::throw_if_error(one_step());
    } catch (const upshot::Exception&) {
      ++evaluated;
    }
  };
  const Audit audit = fail_each_step(swallow);
  CHECK((fates_in(audit) == Fates{Swallowed} && audit.steps[0].dropped.empty() != kHasStacks));
}

TEST_CASE("the table has the worst first, and the steps that one function drops as one finding", "[lines]") {
  const Audit audit = fail_each_step(with_mistakes);
  REQUIRE(fates_in(audit) == Fates{Returned, Replaced, Swallowed, Swallowed});
  // Folders may be left out to fit a line, and the test's own frames end each path.
  const std::string table =
      std::regex_replace(table_of(audit), std::regex("[^ ]*/steps_test.cc:|( < | +from )TEST_CASE.*"), "");
  const auto step = [&](std::size_t i) {
    return upshot::format("  %-14s  %d", audit.steps[i].id, audit.steps[i].where.line());
  };
  const int last = audit.steps[3].where.line();
  CHECK(
      table.starts_with(upshot::format("4 steps: 2 Swallowed, 1 Replaced, 1 Returned\n"
                                       "Swallowed   dropped by steps::swallow_both at %d\n"
                                       "%s in steps::two_steps\n"
                                       "                  from steps::swallow_both < steps::with_mistakes\n"
                                       "%s in steps::two_steps\n"
                                       "                  from steps::swallow_both < steps::with_mistakes\n"
                                       "Replaced    dropped by steps::replace at %d\n"
                                       "%s in steps::one_step\n"
                                       "                  from steps::replace < steps::with_mistakes\n"
                                       "                  giving NotFoundError: other\\n\n"
                                       "Returned    the run failed, as it should\n"
                                       "%s in steps::with_mistakes\n"
                                       "To debug one step",
                                       last + 3, step(2), step(3), last + 4, step(1), step(0))));
}

TEST_CASE("a finding shows its first few steps, in lines that fit a screen", "[lines]") {
  const Audit audit = fail_each_step([] {
    const Status all = upshot::join(two_steps(), two_steps(), two_steps());
    return all.ok() ? all : upshot::Aborted(std::string(500, 'x'));
  });
  const std::string table = table_of(audit);
  CHECK(contains(table, "\n  and 3 more, 6 in all\n"));
  CHECK(!std::regex_search(table, std::regex(".{121}")));
}

struct Wrapper {
  [[gnu::noinline]] ~Wrapper() { status.ignore(); }
  Status status;
};
struct File {
  [[gnu::noinline]] ~File() { one_step().ignore(), ++evaluated; }
};
[[gnu::noinline]] void hold_in_a_wrapper() {
  {
    const Wrapper wrapper{one_step()};
  }
  ++evaluated;
}
[[gnu::noinline]] Lazy drop_in_a_coroutine() {
  one_step().ignore();
  co_return 0;
}

TEST_CASE("a wrapper's destructor is not blamed, but one that made the call is, and so is a coroutine",
          "[lines]") {
  CHECK(contains(table_of(fail_each_step(hold_in_a_wrapper)), "dropped by steps::hold_in_a_wrapper at"));
  CHECK(contains(table_of(fail_each_step([] { const File file; })), "dropped by steps::File::~File at"));
  const std::string table = table_of(fail_each_step([] { return drop_in_a_coroutine().await_resume(); }));
  CAPTURE(table);
  CHECK((contains(table, "drop_in_a_coroutine at") && !contains(table, "_ZN")));
}

TEST_CASE("the dropping function is the user's, also for an unread error that is collected", "[lines]") {
  const UnreadErrors unread;
  const std::string table = table_of(fail_each_step(drop_unread_in_a_container));
  CAPTURE(table);
  CHECK(contains(table, "dropped by steps::drop_unread_in_a_container at "));
  CHECK(unread.errors().size() == 1);
}

TEST_CASE("the table says when the first run failed, and when an error was kept") {
  Status kept;
  const Audit audit = fail_each_step([&] { return kept = one_step(), upshot::Aborted("always"); });
  kept.ignore();
  CHECK(
      table_of(audit).starts_with("1 step: 1 Replaced\n"
                                  "With no step failed, the outcome was AbortedError: always\n"
                                  "Replaced    the error left through an Adapter, outlived the run"));
}

TEST_CASE("the last words of a run that aborts name its step", "[fork]") {
  const auto words_of = [](void (*work)()) {
    return last_words([&] { static_cast<void>(fail_each_step(work)); });
  };
  const std::string note = upshot::format(
      "steps_test.cc:%d in steps::one_step in this run. To go on after a crash, use fail_each_step_forked.\n",
      fail_each_step(one_step).steps.at(0).where.line());
  const std::string checked = words_of([] { UPSHOT_CHECK_OK(one_step()); });
  CHECK((checked.starts_with("upshot: UPSHOT_CHECK_OK(") && checked.ends_with(note)));
  CHECK(checked.find("upshot: the audit") == checked.rfind("upshot: the audit"));
  CHECK(words_of([] { one_step().ok() ? void() : std::abort(); }).ends_with(note));
  CHECK(contains(words_of([] { static_cast<void>(fail_each_step(one_step)); }), "another was running"));
}

#if UPSHOT_INTERNAL_HAS_FORK
TEST_CASE("in a child, a crash, an exit or a hang is a finding, and no side effect stays") {
  using namespace std::chrono_literals;
  const auto work = []() -> Status {
    if (!one_step().ok()) std::abort();
    if (!in_a_template(fine()).ok()) std::_Exit(0);
    [[maybe_unused]] const Status dropped = two_steps();
    UPSHOT_RETURN_IF_ERROR(fine());
    return {};
  };
  const UnreadErrors unread;
  evaluated = 0;
  const Audit audit = fail_each_step_forked(work, 10min, Code::DataLoss);
  CHECK((audit.clean.ok() && evaluated == 0));
  REQUIRE(fates_in(audit) == Fates{Crashed, Crashed, Swallowed, Swallowed, Returned});
  CHECK(audit.steps[0].outcome.message() == "the run was ended by signal 6");
  CHECK(audit.steps[1].outcome.message() == "the run exited with status 0");
  CHECK(!audit.steps[2].dropped.empty());
  CHECK(audit.steps[4].outcome.to_string() == "DataLossError: the audit failed this step");
  REQUIRE(unread.errors().size() == 2);
  CHECK(unread.errors()[0].origin().line() == audit.steps[2].where.line());

  const auto sleep = [] { std::this_thread::sleep_for(1h); };
  CHECK(fail_each_step_forked(sleep, 20ms).clean ==
        upshot::ExecutionTimeout("the run was killed after 20 ms"));
  CHECK(fates_in(fail_each_step_forked([&] { one_step().ok() ? void() : sleep(); }, 2s)) == Fates{Hung});
}

TEST_CASE("a large outcome comes back from a child whole") {
  Status large = upshot::Aborted(std::string(500'000, 'x'));
  CHECK((fail_each_step_forked([&] { return large; }, std::chrono::minutes(10)).clean == large));
}
#endif

void drop_in_a_lambda() {
  [] { one_step().ignore(); }();
}

void drop_in_another_lambda() {
  [] { two_steps().ignore(); }();
}

void namesake(int /*overload*/) { one_step().ignore(); }
void namesake(char /*overload*/);

TEST_CASE("functions that only share a name are separate findings", "[lines]") {
  const auto count_findings = [](auto work) {
    const std::string table = table_of(fail_each_step(work));
    UNSCOPED_INFO(table);
    int count = 0;
    for (std::size_t at = 0; (at = table.find("dropped by", at)) != std::string::npos; ++at) ++count;
    return count;
  };
  CHECK(count_findings([] { drop_in_a_lambda(), drop_in_another_lambda(); }) == 2);
  CHECK(count_findings([] { namesake(0), namesake('0'); }) == 2);
}

#line 1 "another_file.cc"
void namesake(char /*overload*/) { two_steps().ignore(); }

}  // namespace steps
