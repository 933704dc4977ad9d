// Counts allocations, and fails each in turn. It is a program of its own, since it replaces operator new.
#include "allocations.h"
#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Result;
using upshot::Status;

namespace {

// What f allocates on a new thread, which has no nodes to reuse.
template <class F>
Allocated measure(F f) {
  Allocated used;
  std::thread([&] {
    f();
    used = allocated();
  }).join();
  return used;
}

// f returns the code that it ends with.
template <class F>
void check_keeps_code(Code expected, F f) {
  measure(f);  // This makes whatever the library keeps for good.
  Code code = Code::Ok;
  long wrong = 0;
  const long before = live_allocations();
  const int failed_calls =
      with_each_allocation_failing([&] { code = f(); }, [&] { wrong += code != expected; });
  const long leaked = live_allocations() - before;
  CHECK(failed_calls > 0);
  CHECK(wrong == 0);
  CHECK(leaked == 0);
}

Result<int> deep(int depth, const std::string& name) {
  if (depth == 0) return upshot::NotFound("tensor %s: %d of %d", name, 1, 2);
  return UPSHOT_TRY(deep(depth - 1, name));
}

const NoSuchKey kLongKey{std::string(600, 'k')};

Status elaborate() {
  const Status cause =
      upshot::Internal("%s %s %.2s", kLongKey, kLongKey.key, kLongKey.key.c_str()).attach(upshot::Request{1});
  const Status typed =
      Status(kLongKey).context(kLongKey.key).caused_by(cause).attach(WrongByteCount{1, 2}).with_stack_trace();
  const Status joined = upshot::join(typed, deep(40, kLongKey.key), upshot::from_errno(ENOENT, "open"));
  UPSHOT_ENSURE_EQ(kLongKey.key, "other", joined);
  return upshot::Ok();
}

}  // namespace

TEST_CASE("success and copies allocate nothing") {
  const Status error = elaborate();
  const Allocated used = measure([&] {
    Status().context("%s", kLongKey.key).attach(kLongKey).caused_by(error).with_stack_trace().ignore();
    Result<int>(1).context("%s", kLongKey).ignore();
    Status copy = error;
    copy = error;
  });
  CHECK(used.count == 0);
}

TEST_CASE("a closed set of plain errors allocates nothing") {
  using Errors = upshot::OneOf<WrongByteCount, NotReady>;
  int matched = 0;
  const Allocated used = measure([&] {
    const auto inner = [](int x) -> Result<int, WrongByteCount> {
      UPSHOT_ENSURE_EQ(x, 64, WrongByteCount{x, 64});
      return x;
    };
    const auto outer = [&]() -> Result<long, Errors> { return UPSHOT_TRY(inner(3)); };
    const auto left = upshot::recover(outer(), [](NotReady) { return 0; });
    matched = upshot::match(left, [](long) { return 0; }, [](WrongByteCount e) { return e.provided; });
  });
  CHECK((matched == 3 && used.count == 0));
}

TEST_CASE("a formatted error through 8 calls takes one allocation, of 256 bytes plus its arguments") {
  for (const std::size_t size : {0UL, 22UL, 104UL, 105UL, 4000UL}) {
    const std::string name(size, 'n');
    const Allocated used = measure([&] { deep(8, name).ignore(); });
    CHECK(used.count == 1);
    CHECK(used.bytes == (size <= 104 ? 256 : 256 + 3 * 16 + size));
  }
}

TEST_CASE("a thread keeps a bounded number of nodes, and frees them when it ends") {
  const long before = live_allocations();
  long kept = 0;
  long reused = 0;
  measure([&] {
    const long start = live_allocations();
    {
      std::vector<Status> errors(1000);
      for (Status& error : errors) error = upshot::NotFound("x");
    }
    kept = live_allocations() - start;
    const long count = allocated().count;
    upshot::NotFound("x").ignore();
    reused = 1 - (allocated().count - count);
  });
  const long leaked = live_allocations() - before;
  CHECK(leaked == 0);
#ifdef SANITIZED
  CHECK((kept == 0 && reused == 0));  // So that AddressSanitizer sees each use after free.
#else
  CHECK((kept == 32 && reused == 1));
#endif
}

TEST_CASE("without memory, an error keeps its code while it is created, extended, propagated and joined") {
  check_keeps_code(Code::NotFound, [] { return elaborate().code(); });
}

TEST_CASE("without memory, an error can still be read") {
  const Status error = upshot::join(Status(kLongKey).context("%f", 1.5), deep(2, "x"))
                           .caused_by(NotReady{})
                           .attach(WrongByteCount{});
  check_keeps_code(Code::NotFound, [&] {
    static_cast<void>(error.message().size() + error.to_string().size() + error.report().size() +
                      std::hash<Status>{}(error));
    static_cast<void>(error.is<NoSuchKey>());
    return error.code();
  });
}

TEST_CASE("without memory, an error keeps its code while it is converted") {
  const Status error = elaborate();
  check_keeps_code(Code::NotFound, [&] { return error.detached().code(); });
  check_keeps_code(Code::NotFound, [&] { return upshot::from_portable(upshot::to_portable(error)).code(); });
  check_keeps_code(Code::NotFound,
                   [&] { return upshot::catching([&] { upshot::throw_error(error); }).code(); });
  const std::exception_ptr foreign = std::make_exception_ptr(std::out_of_range(kLongKey.key));
  check_keeps_code(Code::OutOfRange, [&] { return upshot::from_exception(foreign).code(); });
}

TEST_CASE("without memory, redacted() still hides, and an exception still has its class") {
  const Status error = elaborate();
  Status hidden;
  with_each_allocation_failing(
      [&] { hidden = error.redacted(); },
      [&] { CHECK((hidden.code() == Code::NotFound && !contains(hidden.to_string(), "kk"))); });
  bool named = false;
  const auto throw_and_catch = [&] {
    try {
      upshot::throw_error(upshot::NotFound("x"));
    } catch (const upshot::NotFoundException& e) {
      named = std::string_view(e.what()).starts_with("NotFoundError");
    }
  };
  with_each_allocation_failing(throw_and_catch, [&] { CHECK(std::exchange(named, false)); });
}
