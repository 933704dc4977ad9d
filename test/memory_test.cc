// Counts allocations, and fails each in turn. It is a program of its own, since it replaces operator new.
#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Result;
using upshot::Status;

namespace {

struct Heap {
  long count = 0;
  std::size_t bytes = 0;
  long first_failure = -1;  // Counted from 0; negative for never.
  long failures = 0;
};
constinit thread_local Heap heap;
constinit std::atomic<long> alive = 0;

void* allocate(std::size_t size) {
  const long index = heap.count++;
  heap.bytes += size;
  if (heap.first_failure >= 0 && index >= heap.first_failure && index - heap.first_failure < heap.failures)
    return nullptr;
  ++alive;
  return std::malloc(size);
}

// What f allocates on a new thread, which has no nodes to reuse.
template <class F>
Heap measure(F f, long first_failure = -1, long failures = 0) {
  Heap used;
  std::thread([&] {
    heap = {.first_failure = first_failure, .failures = failures};
    f();
    used = std::exchange(heap, {});
  }).join();
  return used;
}

// Fails each allocation of f in turn, alone and with all that follow. f returns the code that it ends with.
template <class F>
void check_keeps_code(Code expected, F f) {
  const long count = measure(f).count;  // It also makes whatever the library keeps for good.
  REQUIRE(count > 0);
  for (long failing = 0; failing < count; ++failing) {
    for (const long failures : {1L, 1'000'000L}) {
      Code code = Code::Ok;
      const long before = alive;
      measure([&] { code = f(); }, failing, failures);
      const long leaked = alive - before;
      CAPTURE(failing, failures);
      CHECK(code == expected);
      CHECK(leaked == 0);
    }
  }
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

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return allocate(size); }
void* operator new(std::size_t size) {
  void* const memory = allocate(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
  alive -= memory != nullptr ? 1 : 0;
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { ::operator delete(memory); }

TEST_CASE("success and copies allocate nothing") {
  const Status error = elaborate();
  const Heap used = measure([&] {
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
  const Heap used = measure([&] {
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
    const Heap used = measure([&] { deep(8, name).ignore(); });
    CHECK(used.count == 1);
    CHECK(used.bytes == (size <= 104 ? 256 : 256 + 3 * 16 + size));
  }
}

TEST_CASE("a thread keeps a bounded number of nodes, and frees them when it ends") {
  const long before = alive;
  long kept = 0;
  long reused = 0;
  measure([&] {
    const long start = alive;
    {
      std::vector<Status> errors(1000);
      for (Status& error : errors) error = upshot::NotFound("x");
    }
    kept = alive - start;
    const long count = heap.count;
    upshot::NotFound("x").ignore();
    reused = 1 - (heap.count - count);
  });
  const long leaked = alive - before;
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
  for (long failing = 0, count = measure([&] { error.redacted().ignore(); }).count; failing < count;
       ++failing) {
    Status hidden;
    measure([&] { hidden = error.redacted(); }, failing, 1);
    CHECK((hidden.code() == Code::NotFound && !contains(hidden.to_string(), "kk")));
  }
  bool named = false;
  measure(
      [&] {
        try {
          upshot::throw_error(upshot::NotFound("x"));
        } catch (const upshot::NotFoundException& e) {
          named = std::string_view(e.what()).starts_with("NotFoundError");
        }
      },
      0, 1'000'000);
  CHECK(named);
}
