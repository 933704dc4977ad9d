// Counts allocations, and fails each in turn. It is a program of its own, since it replaces operator new.
#include <algorithm>
#include <new>
#include <set>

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

template <class F>
void check_keeps_nothing(F f) {
  const long before = live_allocations();
  with_each_allocation_failing(f, [] {});
  const long leaked = live_allocations() - before;
  CHECK(leaked == 0);
}

// f returns the code that it ends with.
template <class F>
void check_keeps_code(Code expected, F f) {
  with_each_allocation_failing(f, [] {});  // This makes whatever the library keeps for good.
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

// With memory, read() gives the parts with the separator between them. Without, it may stop early within any
// part, and leave out the last ones.
template <class F>
void check_reads(const std::vector<std::string>& parts, const std::string& separator, F read) {
  std::string whole = parts.at(0);
  for (std::size_t i = 1; i < parts.size(); ++i) whole += separator + parts[i];
  REQUIRE(read() == whole);
  std::string text;
  const auto check = [&] {
    CAPTURE(text);
    std::size_t begin = 0;
    for (std::size_t i = 0; begin < text.size(); ++i) {
      const std::size_t end = std::min(text.find(separator, begin), text.size());
      REQUIRE(i < parts.size());
      CHECK(is_start_of(text.substr(begin, end - begin), parts[i]));
      begin = end + separator.size();
    }
  };
  CHECK(with_each_allocation_failing([&] { text = read(); }, check) > 0);
  CHECK(text == whole);
  check_keeps_nothing(read);
}

// A join with a cause and a detail, whose places are always the same.
Status located(const NoSuchKey& key);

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

TEST_CASE("aligned allocations are counted, and fail, like any other", "[threads][allocations]") {
  constexpr std::align_val_t kAlignment{256};
  const long before = live_allocations();
  long live = 0;
  std::uintptr_t address = 1;
  const Allocated used = measure([&] {
    const long start = live_allocations();
    void* const memory = operator new(40, kAlignment);
    live = live_allocations() - start;
    address = reinterpret_cast<std::uintptr_t>(memory);
    operator delete(memory, kAlignment);
  });
  const long leaked = live_allocations() - before;
  CHECK((used.count == 1 && used.bytes == 40 && live == 1 && leaked == 0));
  CHECK(address % 256 == 0);

  int refusals = 0;
  const auto allocate = [&] {
    void* const memory = operator new(40, kAlignment, std::nothrow);
    refusals += memory == nullptr;
    operator delete(memory, kAlignment);
  };
  CHECK(with_each_allocation_failing(allocate, [] {}) == 2);
  CHECK(refusals == 2);
}

TEST_CASE("success and copies allocate nothing", "[threads][allocations]") {
  const Status error = elaborate();
  const Allocated used = measure([&] {
    Status().context("%s", kLongKey.key).attach(kLongKey).caused_by(error).with_stack_trace().ignore();
    Result<int>(1).context("%s", kLongKey).ignore();
    [[maybe_unused]] Status copy = error;
    copy = error;
  });
  CHECK(used.count == 0);
}

TEST_CASE("a closed set of plain errors allocates nothing", "[threads][allocations]") {
  using PlainErrors = upshot::OneOf<WrongByteCount, NotReady>;
  int matched = 0;
  const Allocated used = measure([&] {
    const auto inner = [](int x) -> Result<int, WrongByteCount> {
      UPSHOT_ENSURE_EQ(x, 64, WrongByteCount{x, 64});
      return x;
    };
    const auto outer = [&]() -> Result<long, PlainErrors> { return UPSHOT_TRY(inner(3)); };
    const auto left = upshot::recover(outer(), [](NotReady) { return 0; });
    matched = upshot::match(left, [](long) { return 0; }, [](WrongByteCount e) { return e.provided; });
  });
  CHECK((matched == 3 && used.count == 0));
}

TEST_CASE("a formatted error through 8 calls takes one allocation, of 256 bytes plus its arguments",
          "[threads][allocations]") {
  constexpr std::size_t kRoom = sizeof(void*) == 8 ? 72 : 128;
  for (const std::size_t size : std::vector<std::size_t>{0, 22, kRoom, kRoom + 1, 4000}) {
    const std::string name(size, 'n');
    const Allocated used = measure([&] { deep(8, name).ignore(); });
    CHECK(used.count == 1);
    CHECK(used.bytes == (size <= kRoom ? 256 : 256 + 3 * 16 + (size + 7) / 8 * 8));
  }
}

TEST_CASE("a range of numbers is kept as numbers", "[threads][allocations]") {
  const std::vector<std::int8_t> bytes(1000, -100);
  CHECK(measure([&] { upshot::Aborted("%v", bytes).ignore(); }).bytes == 256 + 16 + 1000);
}

TEST_CASE("a precision keeps only the bytes that it prints", "[threads][allocations]") {
  const std::string body(1 << 20, 'x');
  const auto make = [&] {
    return upshot::Aborted("%.40s %.*s", body, 2, std::string_view(body)).context("%.3s", body);
  };
  CHECK(make().message() == "xxx: " + std::string(40, 'x') + " xx");
  CHECK(measure([&] { make().ignore(); }).bytes == 512);
  const Status error = make();
  CHECK(measure([&] { error.detached().ignore(); }).bytes < 4096);
}

TEST_CASE("a thread keeps a bounded number of nodes, and frees them when it ends", "[threads][allocations]") {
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
#elif defined(_WIN32)
  CHECK((kept == 0 && reused == 0));  // See at_thread_exit().
#else
  CHECK((kept == 33 && reused == 1));  // The cache and its 32 nodes.
#endif
}

TEST_CASE("without memory, an error keeps its code while it is created, extended, propagated and joined",
          "[allocations]") {
  check_keeps_code(Code::NotFound, [] { return elaborate().code(); });
}

TEST_CASE("without memory, an error reads as its own text, of which each part may stop early",
          "[allocations]") {
  const Status error = located(kLongKey);
  const std::string key = "1.500000: no key " + kLongKey.key;
  const std::string message = key + "; no tensor x";
  check_reads({message}, "\n", [&] { return Status(error).message(); });
  check_reads({"NotFoundError: " + message, "UnavailableError: not ready yet, try later"}, "; caused by ",
              [&] { return error.to_string(); });
  check_reads({"NotFoundError: 2 errors", "  with got 1 bytes, need 2", "  1. NotFoundError: " + key,
               "    type NoSuchKey", "    at   store.cc:101 in located", "  2. NotFoundError: no tensor x",
               "    at   store.cc:102 in located", "caused by UnavailableError: not ready yet, try later",
               "  at   store.cc:103 in located", ""},
              "\n", [&] { return error.report(); });
}

TEST_CASE("a message that was cut for lack of memory stays valid, and is built again", "[allocations]") {
  const std::string whole = "opening: no key " + kLongKey.key;
  Status error;
  std::string_view cut;
  const auto renew = [&] { error = Status(kLongKey).context("opening"); };
  renew();
  const auto check = [&] {
    CHECK(error.message() == whole);
    CHECK(is_start_of(cut, whole));
    renew();
  };
  CHECK(with_each_allocation_failing([&] { cut = error.message(); }, check) > 0);
}

TEST_CASE("an error that is read after each new context keeps no old texts", "[threads][allocations]") {
  const auto kept_by = [](bool reads) {
    Status error = upshot::Aborted("x");
    const long before = live_allocations();
    std::thread([&] {
      for (int i = 0; i < 200; ++i) {
        [[maybe_unused]] const Status earlier = std::exchange(error, error.context("step %d", i));
        if (reads) static_cast<void>(error.message());
      }
    }).join();
    return live_allocations() - before;
  };
  CHECK(kept_by(true) - kept_by(false) == 4);  // The last two, each a string and its bytes.
}

TEST_CASE("without memory, a copy keeps a code that was changed, and never an old Request", "[allocations]") {
  const Status error = upshot::NotFound("x").attach(upshot::Request{1}).with_code(Code::Fatal);
  check_keeps_code(Code::Fatal, [&] { return error.detached().code(); });
  check_keeps_code(Code::Fatal, [&] { return error.redacted().code(); });
  check_keeps_code(Code::Fatal,
                   [&] { return error.with_origin({"a.lua", 1, "f"}).with_hop({"b.lua", 2, "g"}).code(); });
  Status copy;
  const auto check = [&] { CHECK(copy.as<upshot::Request>() != upshot::Request{1}); };
  CHECK(with_each_allocation_failing([&] { copy = error.attach(upshot::Request{2}).detached(); }, check) > 0);
}

TEST_CASE("without memory, summary() gives what it could build", "[allocations]") {
  const Status error = upshot::Aborted("%s", kLongKey.key).context("opening");
  check_reads({"opening: " + kLongKey.key}, "\n", [&] { return error.summary(); });
  const Status lengthy = elaborate();
  check_keeps_nothing([&] { return lengthy.summary(); });
}

TEST_CASE("without memory, to_string() still names the code", "[allocations]") {
  const Status error = located(kLongKey);
  std::string text;
  with_each_allocation_failing([&] { text = error.to_string(); },
                               [&] { CHECK(text.starts_with("NotFoundError")); });
}

TEST_CASE("without memory, is() finds an error's own type and details, and never what is not there",
          "[allocations]") {
  const Status typed = Status(kLongKey).context("c").attach(WrongByteCount{1, 2}).caused_by(NotReady{});
  const Status joined = upshot::join(typed, upshot::NotFound("x")).attach(upshot::RetryAfter{1});
  Status large = joined;
  for (int i = 0; i < 100; ++i) large = upshot::join(large, large).context("c");
  bool found = false;
  bool invented = true;
  const int failed_calls = with_each_allocation_failing(
      [&] {
        found = typed.is<NoSuchKey>() && typed.is<WrongByteCount>() && joined.is<upshot::RetryAfter>();
        invented = typed.is<NotReady>() || joined.is<NotReady>() || large.is<upshot::Request>();
      },
      [&] {
        CHECK(found);
        CHECK_FALSE(invented);
      });
  CHECK(failed_calls > 0);
}

TEST_CASE("without memory, a short error hashes as ever, and a long one does once there is memory again",
          "[allocations]") {
  const std::hash<Status> hash;
  const Status brief = Status(NoSuchKey{"k"}).caused_by(NotReady{});
  const Status lengthy = located(kLongKey);
  const std::size_t of_brief = hash(brief);
  const std::size_t of_lengthy = hash(lengthy);
  CHECK(of_brief != of_lengthy);
  std::size_t seen_brief = 0;
  std::size_t seen_lengthy = 0;
  const int failed_calls = with_each_allocation_failing(
      [&] {
        seen_brief = hash(brief);
        seen_lengthy = hash(lengthy);
      },
      [&] { CHECK(seen_brief == of_brief); });
  CHECK(failed_calls > 0);
  CHECK(seen_lengthy == of_lengthy);
}

TEST_CASE("without memory, an error keeps its code while it is converted", "[allocations]") {
  const Status error = elaborate();
  check_keeps_code(Code::NotFound, [&] { return error.detached().code(); });
  check_keeps_code(Code::NotFound, [&] { return upshot::from_portable(upshot::to_portable(error)).code(); });
  check_keeps_code(Code::NotFound,
                   [&] { return upshot::catching([&] { upshot::throw_error(error); }).code(); });
  const std::exception_ptr foreign = std::make_exception_ptr(std::out_of_range(kLongKey.key));
  check_keeps_code(Code::OutOfRange, [&] { return upshot::from_exception(foreign).code(); });
}

TEST_CASE("without memory, redacted() still hides, and an exception still has its class", "[allocations]") {
  const Status error = elaborate();
  Status hidden;
  const int failed_calls =
      with_each_allocation_failing([&] { hidden = error.redacted(); },
                                   [&] {
                                     CHECK(hidden.code() == Code::NotFound);
                                     CHECK_FALSE(contains(hidden.to_string() + hidden.report(), "kk"));
                                   });
  CHECK(failed_calls > 0);
  CHECK(hidden.message().starts_with(
      "<redacted>: no key <redacted>; tensor <redacted>: <redacted> of <redacted>"));
  bool named = false;
  const auto throw_and_catch = [&] {
    try {
      upshot::throw_error(upshot::NotFound("x"));
    } catch (const upshot::NotFoundException& e) {
      named = std::string_view(e.what()).starts_with("NotFoundError");
    }
  };
  CHECK(with_each_allocation_failing(throw_and_catch, [&] { CHECK(std::exchange(named, false)); }) > 0);
}

// This comes last, because it renames the rest of the file.
namespace {
#line 100 "store.cc"
Status located(const NoSuchKey& key) {
  const Status first = Status(key).context("%f", 1.5);
  const Status second = upshot::NotFound("no tensor %s", "x");
  const Status cause = upshot::Unavailable("not ready yet, try later");
  return upshot::join(first, second).caused_by(cause).attach(WrongByteCount{1, 2});
}
}  // namespace

TEST_CASE("without memory a fingerprint is whole, or that of the code alone", "[allocations]") {
  Status error = upshot::NotFound("no tensor %s", "x").with_origin({"model.cc", 12, "f"});
  for (int i = 0; i < 100; ++i) error = error.context("again");
  std::uint64_t fingerprint = 0;
  std::set<std::uint64_t> seen;
  with_each_allocation_failing([&] { fingerprint = error.fingerprint(); }, [&] { seen.insert(fingerprint); });
  CHECK(seen == std::set<std::uint64_t>{0x6787d4c54e76fe74, 0xff0632952949f367});
}
