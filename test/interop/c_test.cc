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
