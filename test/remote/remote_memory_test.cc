// Fails each allocation of each conversion in turn. A program of its own, since it replaces operator new.
#include <cstdlib>
#include <new>

#include "samples.h"
#include "upshot/interop/grpc.h"
#include "upshot/interop/http.h"

using upshot::Code;
using upshot::Status;

namespace {

struct Failures {
  long seen = 0;
  long begin = 0;
  long end = 0;
};
constinit thread_local Failures failures;

void* allocate(std::size_t size) {
  const long index = failures.seen++;
  return index >= failures.begin && index < failures.end ? nullptr : std::malloc(size);
}

// Calls check(convert()) with each allocation of convert() failing, alone and with all that follow.
template <class Convert, class Check>
void with_each_failure(Convert convert, Check check) {
  failures = {};
  check(convert());
  const long count = failures.seen;
  REQUIRE(count > 10);
  for (long first = 0; first < count; ++first) {
    for (const long length : {1L, 1'000'000L}) {
      failures = {.begin = first, .end = first + length};
      const auto converted = convert();
      failures = {};
      CAPTURE(first, length);
      check(converted);
    }
  }
}

Status sample() { return Status(WrongByteCount{3, 64}).attach(upshot::Request{7}).caused_by(failed_check()); }

void check_code(const Status& error) { REQUIRE(error.code() == Code::InvalidArgument); }

}  // namespace

void* operator new(std::size_t size) {
  if (void* const memory = allocate(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

TEST_CASE("without memory, an error keeps its code through gRPC") {
  const Status error = sample();
  with_each_failure([&] { return upshot::to_grpc(error, {.debug = true}); },
                    [](const grpc::Status& sent) { check_code(upshot::from_grpc(sent)); });
  const grpc::Status sent = upshot::to_grpc(error, {.debug = true});
  with_each_failure([&] { return upshot::from_grpc(sent); }, check_code);
}

TEST_CASE("without memory, an error keeps its code through HTTP, in valid JSON") {
  const Status error = sample();
  with_each_failure([&] { return upshot::to_problem_json(error); },
                    [](const std::string& sent) { REQUIRE(nlohmann::json::parse(sent)["status"] == 400); });
  const std::string sent = upshot::to_problem_json(error, {.debug = true});
  with_each_failure([&] { return upshot::from_problem_json(400, sent); }, check_code);
}

TEST_CASE("without memory, redacted() keeps the code and still hides") {
  const Status error = Status(WrongByteCount{12345, 64}).context(std::string(600, 'z')).caused_by(sample());
  with_each_failure([&] { return error.redacted(); },
                    [](const Status& redacted) {
                      check_code(redacted);
                      REQUIRE_FALSE(contains(redacted.to_string(), "12345"));
                      REQUIRE_FALSE(contains(redacted.to_string(), "zzz"));
                    });
}
