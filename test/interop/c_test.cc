#include "upshot/interop/c.h"

#include <pthread.h>

#include <stdexcept>

#include "allocations.h"
#include "support.h"
#include "upshot/testing/catch2.h"

namespace {

using namespace upshot::testing;
using upshot::c_guard;
using upshot::Code;
using upshot::from_c;
using upshot::Status;
using upshot::to_c;

}  // namespace

TEST_CASE("a handle carries the whole error, detached") {
  const Status error = Status(WrongByteCount{3, 64}).context("loading").caused_by(upshot::Fatal("gone"));
  const Status back = from_c(to_c(error));
  CHECK(back == error);
  CHECK(back.origin().line() == error.origin().line());
  CHECK(static_cast<const void*>(back.origin().file()) != error.origin().file());
  CHECK(from_c(to_c(NoSuchKey{"k"})) == upshot::NotFound("no key k"));
  CHECK(to_c(upshot::Ok()) == nullptr);
  CHECK(from_c(nullptr).ok());
  CHECK(from_c(upshot_status_create(5, "x")).origin().line() == 0);
}

TEST_CASE("a handle's text is valid UTF-8, and its error keeps the bytes") {
  upshot_status* const handle = to_c(upshot::NotFound("no caf\xe9 \u00e9"));
  CHECK(std::string(upshot_status_message(handle)) == "no caf\ufffd \u00e9");
  CHECK(from_c(handle).message() == "no caf\xe9 \u00e9");
}

TEST_CASE("c_guard passes on what f returns") {
  CHECK(c_guard([] {}) == nullptr);
  CHECK(c_guard([] { return upshot::Ok(); }) == nullptr);
  CHECK(c_guard([] { return upshot::Result<int>(3); }) == nullptr);
  CHECK(from_c(c_guard([] { return upshot::NotFound("x"); })) == upshot::NotFound("x"));
  CHECK(from_c(c_guard([] { return upshot::Result<int, NotReady>(NotReady{}); })).code() ==
        Code::Unavailable);
  CHECK_THAT(from_c(c_guard([] { return WrongByteCount{3, 64}; })), HasError(WrongByteCount{3, 64}));
  CHECK(from_c(c_guard([] { return upshot_status_create(5, "x"); })) == upshot::NotFound("x"));
}

TEST_CASE("no exception leaves c_guard") {
  const Status foreign = from_c(c_guard([] { throw std::out_of_range("x"); }));
  CHECK(foreign.origin().line() == __LINE__ - 1);
  CHECK(foreign == upshot::OutOfRange("std::out_of_range: x"));
  CHECK(from_c(c_guard([] { upshot::throw_error(upshot::Fatal("x")); })) == upshot::Fatal("x"));
  CHECK(from_c(c_guard([]() -> upshot_status* { throw 2.5; })) == upshot::Unknown("double"));
}

TEST_CASE("thread cancellation passes through c_guard", "[threads][cancellation]") {
  const auto run = [](void*) -> void* {
    return c_guard([] {
      pthread_cancel(pthread_self());
      pthread_testcancel();
    });
  };
  pthread_t thread{};
  void* result = nullptr;
  REQUIRE(pthread_create(&thread, nullptr, run, nullptr) == 0);
  pthread_join(thread, &result);
  CHECK(result == PTHREAD_CANCELED);
}

TEST_CASE("a failed allocation never gives a null handle", "[allocations]") {
  const Status error =
      upshot::Fatal("%s", std::string(300, 'x')).attach(upshot::Request{7}).caused_by(NotReady{});
  const std::out_of_range foreign("x");
  upshot_status* handle = nullptr;
  const auto keeps = [&](Code code, const std::string& whole, auto make) {
    std::string message;
    const int failures = with_each_allocation_failing(
        [&] { handle = make(); },
        [&] {
          REQUIRE(handle != nullptr);
          CHECK(upshot_status_code(handle) == static_cast<int>(code));
          message = upshot_status_message(handle);
          CAPTURE(message);
          // The name of an exception's type may be lost alone.
          const bool lost_type =
              message == "an exception" + whole.substr(std::min(whole.find(": "), whole.size()));
          CHECK((message == kNoMemory || is_start_of(message, whole) || lost_type));
          CHECK(from_c(handle).code() == code);
        });
    CHECK(failures > 2);
    CHECK(message == whole);
  };
  keeps(Code::Fatal, std::string(300, 'x'), [&] { return to_c(from_c(to_c(error))); });
  keeps(Code::InvalidType, "longer than a short string",
        [] { return upshot_status_create(19, "longer than a short string"); });
  keeps(Code::Fatal, std::string(300, 'x'), [&] { return c_guard([&] { upshot::throw_error(error); }); });
  keeps(Code::OutOfRange, "std::out_of_range: x",
        [&] { return c_guard([&] { throw std::out_of_range(foreign); }); });
  keeps(Code::ResourceExhausted, "std::bad_alloc: std::bad_alloc",
        [] { return c_guard([] { throw std::bad_alloc(); }); });
}

TEST_CASE("a zero byte does not cut the message of a handle") {
  upshot_status* const handle = to_c(upshot::NotFound("no %s here", std::string("a\0b", 3)));
  CHECK(std::string(upshot_status_message(handle)) == "no a\\x00b here");
  CHECK(from_c(handle).message() == std::string("no a\0b here", 11));
}

TEST_CASE("C has a name for each code") {
  const std::pair<int, const char*> codes[] = {
#define CODE(name) {UPSHOT_CODE_##name, #name}
      CODE(OK),
      CODE(CANCELLED),
      CODE(UNKNOWN),
      CODE(INVALID_ARGUMENT),
      CODE(DEADLINE_EXCEEDED),
      CODE(NOT_FOUND),
      CODE(ALREADY_EXISTS),
      CODE(PERMISSION_DENIED),
      CODE(RESOURCE_EXHAUSTED),
      CODE(FAILED_PRECONDITION),
      CODE(ABORTED),
      CODE(OUT_OF_RANGE),
      CODE(UNIMPLEMENTED),
      CODE(INTERNAL),
      CODE(UNAVAILABLE),
      CODE(DATA_LOSS),
      CODE(UNAUTHENTICATED),
      CODE(FATAL),
      CODE(EXTERNAL),
      CODE(INVALID_TYPE)};
#undef CODE
  for (const auto& [number, name] : codes)
    CHECK(upshot::code_from_name(name) == static_cast<upshot::Code>(number));
}

TEST_CASE("C finds a named error and its fields where is() does") {
  const upshot::Status error = upshot::join(upshot::Aborted("other"), WrongByteCount{3, 64})
                                   .attach(upshot::Request{.name = {"a\0\xff", 3}})
                                   .caused_by(upshot::RetryAfter{5});
  upshot_status* const handle = upshot::to_c(error);
  CHECK(upshot_status_is(handle, "acme.com", "WRONG_BYTE_COUNT") == 1);
  CHECK(upshot_status_is(handle, "other.com", "WRONG_BYTE_COUNT") == 0);
  CHECK(upshot_status_is(handle, "upshot", "RETRY_AFTER") == 0);
  const char* const provided = upshot_status_field(handle, "acme.com", "WRONG_BYTE_COUNT", "provided");
  CHECK(std::string(upshot_status_field(handle, "acme.com", "WRONG_BYTE_COUNT", "required")) == "64");
  CHECK(std::string(upshot_status_field(handle, "upshot", "REQUEST", "name")) == "a\\x00\xef\xbf\xbd");
  CHECK(upshot_status_report(handle) == error.detached().report());
  CHECK(std::string(provided) == "3");
  CHECK(upshot_status_field(handle, "acme.com", "WRONG_BYTE_COUNT", "provided") == provided);
  CHECK(upshot_status_field(handle, "acme.com", "WRONG_BYTE_COUNT", "id") == nullptr);
  CHECK(upshot_status_field(handle, "upshot", "RETRY_AFTER", "milliseconds") == nullptr);
  CHECK(upshot_status_field(handle, "upshot", "REQUEST", nullptr) == nullptr);
  CHECK(upshot_status_is(handle, nullptr, nullptr) == 0);
  CHECK(upshot::from_c(handle) == error);
}

TEST_CASE("C takes a null handle as success") {
  CHECK(std::string(upshot_status_report(nullptr)) == "OK\n");
  CHECK(upshot_status_is(nullptr, "upshot", "REQUEST") == 0);
  CHECK(upshot_status_field(nullptr, "upshot", "REQUEST", "id") == nullptr);
}
