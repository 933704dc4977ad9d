#include "upshot/exception.h"

#include <pthread.h>

#include <future>
#include <memory>
#include <system_error>
#include <thread>

#include "death.h"
#include "support.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Result;
using upshot::Status;

namespace vendor {

struct Trouble : std::runtime_error {
  explicit Trouble(int n) : std::runtime_error("100%s trouble"), number(n) {}
  int number;
};

struct Opaque {};

Status translate(const Opaque& /*opaque*/) { return upshot::Aborted("opaque"); }

struct ResultBuilder {
  template <class T>
  operator Result<T>() const {
    return upshot::Aborted("built");
  }
};

}  // namespace vendor

namespace {

template <class Class>
bool caught_as(const Status& error) {
  try {
    upshot::throw_error(error);
  } catch (const Class&) {
    return true;
  } catch (...) {
    return false;
  }
}

template <class... Classes>
void check_classes_in_order_of_code() {
  static_assert((std::is_nothrow_copy_constructible_v<Classes> && ...));
  for (std::size_t number = 1; number <= sizeof...(Classes); ++number) {
    const Status plain(static_cast<Code>(number), "m");
    const Status request = plain.attach(upshot::Request{1});
    std::vector<bool> expected(sizeof...(Classes));
    expected[number - 1] = true;
    CHECK(std::vector<bool>{caught_as<Classes>(plain)...} == expected);
    CHECK(std::vector<bool>{caught_as<Classes>(request)...} == expected);
    CHECK(caught_as<std::exception>(request));
    CHECK_FALSE(caught_as<upshot::RequestException>(plain));
    CHECK(caught_as<upshot::RequestException>(request) == (plain.code() != Code::Fatal));
  }
}

template <class T>
std::string thrown(const T& object) {
  return upshot::catching([&] { throw object; }).to_string();
}

Result<int> failing() { return UPSHOT_TRY(Result<int>(NoSuchKey{"k"}).context("c")); }

}  // namespace

TEST_CASE("each code has its class, and a Request adds one unless the error is Fatal") {
  using namespace upshot;
  check_classes_in_order_of_code<
      CancelledException, UnknownException, InvalidArgumentException, ExecutionTimeoutException,
      NotFoundException, AlreadyExistsException, PermissionDeniedException, ResourceExhaustedException,
      PreconditionNotMetException, AbortedException, OutOfRangeException, UnimplementedException,
      InternalException, UnavailableException, DataLossException, UnauthenticatedException, FatalException,
      ExternalException, InvalidTypeException>();
  CHECK(caught_as<InternalException>(Ok()));
}

TEST_CASE("an exception has the error, its origin and a stack") {
  const Status error = upshot::NotFound("x")
                           .caused_by(NotReady{})
                           .attach(upshot::Request{7, upshot::RequestErrorCode::Network});
  std::promise<int> promise;
  promise.set_exception(upshot::to_exception(error));
  try {
    promise.get_future().get();
    FAIL("nothing was thrown");
  } catch (const upshot::RequestException& e) {
    CHECK(e.what() == upshot::format("NotFoundError: x; caused by UnavailableError: not ready (%s:%d)",
                                     __FILE__, error.origin().line()));
    CHECK(std::string(std::runtime_error(e).what()) == e.what());
    CHECK((e.status() == error && e.code() == Code::NotFound && e.stack_trace().empty() != kHasStacks));
    CHECK((e.request_id() == 7 && e.error_code() == upshot::RequestErrorCode::Network));
  }
}

TEST_CASE("value_or_throw and throw_if_error pass success through") {
  int target = 0;
  Result<std::string> text = "text";
  CHECK(*upshot::value_or_throw(Result(std::make_unique<int>(2))) == 2);
  const int& thrown_or = upshot::value_or_throw(Result<int&>(target));
  const int& read = *Result<int&>(target);
  CHECK((&thrown_or == &target && &read == &target));
  CHECK((upshot::value_or_throw(text) == "text" && text == "text"));
  upshot::value_or_throw(Result<void>());
  upshot::throw_if_error(Status());
  CHECK_THROWS_AS(upshot::value_or_throw(Result<int, NotReady>(NotReady{})), upshot::UnavailableException);
  CHECK_THROWS_AS(upshot::throw_if_error(failing()), upshot::NotFoundException);
}

TEST_CASE("a round trip gives an equal Status with its traces") {
  const Status error = failing().status().with_stack_trace();
  const Status back = upshot::catching([&] { upshot::throw_error(error); });
  CHECK(back == error);
  CHECK(back.report() == error.report());
}

TEST_CASE("catching wraps a value and passes an outcome through") {
  int target = 0;
  static_assert(std::is_same_v<decltype(upshot::catching([] {})), Status>);
  static_assert(
      std::is_same_v<decltype(upshot::catching([] { return Result<int, NotReady>(1); })), Result<int>>);
  CHECK(upshot::catching([] { return 1; }) == 1);
  CHECK(&*upshot::catching([&]() -> int& { return target; }) == &target);
  CHECK(upshot::catching(failing) == failing());
  CHECK(upshot::catching([] { return upshot::Aborted("x"); }).code() == Code::Aborted);
  CHECK(upshot::catching([] { return NotReady{}; }).is<NotReady>());
  CHECK(upshot::from_exception(nullptr).ok());
}

TEST_CASE("catching never takes an object that stands for an error as a success") {
  struct Builder {
    Status status;
    operator Status() const { return status; }
  };
  struct Consumed {
    operator Status() && { return upshot::Aborted("consumed"); }
  };
  struct Derived : Status {};
  CHECK(upshot::catching([] { return Builder{NotReady{}}; }).status() == NotReady{});
  CHECK(upshot::catching([] { return Builder{}; })->status.ok());
  CHECK(upshot::catching([] { return Consumed{}; }).status().message() == "consumed");
  CHECK(upshot::catching([] { return vendor::ResultBuilder{}; }).status().message() == "built");
  CHECK(upshot::catching([] { return Derived{NotReady{}}; }) == NotReady{});
}

TEST_CASE("a foreign exception keeps its type and text, under a fitting code") {
  CHECK(thrown(std::invalid_argument("a")) == "InvalidArgumentError: std::invalid_argument: a");
  CHECK(thrown(std::out_of_range("a")) == "OutOfRangeError: std::out_of_range: a");
  CHECK(thrown(std::bad_alloc()) == "ResourceExhaustedError: std::bad_alloc: std::bad_alloc");
  CHECK(thrown(vendor::Trouble(1)) == "Error: vendor::Trouble: 100%s trouble");
  CHECK(thrown(7) == "Error: int: 7");
  CHECK(thrown<const char*>("text") == "Error: char const*: text");
  CHECK(thrown(vendor::Opaque{}) == "Error: vendor::Opaque");
  CHECK(thrown(std::system_error(std::future_errc::no_state)) ==
        "Error: std::system_error: " + std::make_error_code(std::future_errc::no_state).message());
  const Status system =
      upshot::catching([] { throw std::system_error(ENOENT, std::system_category(), "open"); });
  CHECK(system.to_string() ==
        "NotFoundError: std::system_error: open: " + std::system_category().message(ENOENT));
  CHECK(system.as<upshot::SystemError>()->value == ENOENT);
}

TEST_CASE("arms are tried in order, before the built-in table") {
  const auto trouble = [](const vendor::Trouble& e) { return upshot::Unavailable("trouble %d", e.number); };
  const auto any = [](const std::exception&) { return NotReady{}; };
  const auto fail = []() -> int { throw vendor::Trouble(7); };
  const int line = __LINE__ + 1;
  const Result<int> first = upshot::catching(fail, trouble, any);
  CHECK(first == upshot::Unavailable("trouble 7"));
  CHECK(first.error().origin().line() == line);
  CHECK_THROWS_AS(upshot::rethrow_original(first.error()), vendor::Trouble);
  CHECK(upshot::catching([] { throw std::out_of_range("x"); }, trouble, any) == NotReady{});
  CHECK(upshot::catching([] { throw std::out_of_range("x"); }, trouble).code() == Code::OutOfRange);
  CHECK(upshot::catching([] { return 1; }, any) == 1);

  const Status second =
      upshot::from_exception(std::make_exception_ptr(vendor::Opaque{}), trouble, vendor::translate);
  CHECK((second == upshot::Aborted("opaque") && second.origin().line() == line + 9));
  CHECK(upshot::from_exception(nullptr, any).ok());
}

TEST_CASE("an arm sees nested exceptions, and never one of Upshot's") {
  int calls = 0;
  auto any = [&calls](const std::exception& e) mutable { return ++calls, upshot::Aborted("%s", e.what()); };
  CHECK(upshot::catching([] { upshot::throw_error(NoSuchKey{"k"}); }, any) == NoSuchKey{"k"});
  const auto nest = [] {
    try {
      throw std::logic_error("inner");
    } catch (...) {
      std::throw_with_nested(std::logic_error("outer"));
    }
  };
  CHECK(upshot::catching(nest, any).to_string() == "AbortedError: outer; caused by AbortedError: inner");
  CHECK(calls == 2);
}

TEST_CASE("an arm that gives OK or throws loses no failure") {
  const auto fail = [] { throw std::out_of_range("x"); };
  CHECK(upshot::catching(fail, [](const std::exception&) { return Status(); }).code() == Code::Internal);
  CHECK(upshot::catching(fail, [](const std::exception&) -> Status { throw 7; }).to_string() ==
        "OutOfRangeError: std::out_of_range: x (also Error: int: 7)");
}

TEST_CASE("nested exceptions become causes") {
  const Status error = upshot::catching([] {
    try {
      try {
        upshot::throw_error(NotReady{});
      } catch (...) {
        std::throw_with_nested(std::out_of_range("middle"));
      }
    } catch (...) {
      std::throw_with_nested(vendor::Opaque{});
    }
  });
  CHECK(error.to_string() ==
        "Error: vendor::Opaque; caused by OutOfRangeError: std::out_of_range: middle; caused by "
        "UnavailableError: not ready");
}

TEST_CASE("a class derived from one of ours never reads as success") {
  const Status nested = upshot::catching([] {
    try {
      upshot::throw_error(NoSuchKey{"k"});
    } catch (const upshot::NotFoundException& e) {
      std::throw_with_nested(e);
    }
  });
  CHECK(nested.to_string() == "NotFoundError: no key k; caused by NotFoundError: no key k");
  struct Mine : upshot::NotFoundException {};
  CHECK(upshot::catching([] { throw Mine(); }).code() == Code::Internal);
}

TEST_CASE("a join does not fail one request because a member does") {
  const Status batch = upshot::join(upshot::Fatal("f"), upshot::NotFound("n").attach(upshot::Request{1}));
  CHECK_FALSE(caught_as<upshot::RequestException>(batch));
}

TEST_CASE("the original can be thrown again") {
  const Status error = upshot::catching([] { throw vendor::Trouble(42); }).context("c");
  try {
    upshot::rethrow_original(error);
  } catch (const vendor::Trouble& e) {
    CHECK(e.number == 42);
  }
  CHECK_THROWS_AS(upshot::rethrow_original(NotReady{}), upshot::UnavailableException);
  CHECK_THROWS_AS(upshot::rethrow_original(error.redacted()), upshot::UnknownException);
}

// AddressSanitizer does not unpoison the stack for a forced unwind.
#ifndef SANITIZED
TEST_CASE("thread cancellation passes through catching", "[threads][cancellation]") {
  const auto run = [](void* /*unused*/) -> void* {
    upshot::catching([] {
      pthread_cancel(pthread_self());
      pthread_testcancel();
    }).ignore();
    return nullptr;
  };
  pthread_t thread{};
  void* outcome = nullptr;
  REQUIRE(pthread_create(&thread, nullptr, run, nullptr) == 0);
  pthread_join(thread, &outcome);
  CHECK(outcome == PTHREAD_CANCELED);
}
#endif

TEST_CASE("the ENFORCE family throws what ENSURE would return") {
  const int rank = 3;
  const int* const none = nullptr;
  const auto message = [](auto f) { return upshot::catching(f).message(); };
  CHECK(message([&] { UPSHOT_ENFORCE(rank > 3); }) == "check failed (expected rank > 3)");
  CHECK(message([&] { UPSHOT_ENFORCE_NOT_NULL(none, NotReady{}); }) ==
        "not ready (expected none != nullptr)");
  CHECK(message([&] { UPSHOT_ENFORCE_EQ(rank, 4U, WrongByteCount{1, 2}); }) ==
        "got 1 bytes, need 2 (expected rank == 4U, but got 3 and 4)");
  CHECK(message([&] { UPSHOT_ENFORCE_NE(rank, 3); }) == "check failed (expected rank != 3, but got 3 and 3)");
  CHECK(message([&] { UPSHOT_ENFORCE_LT(rank, 3); }) == "check failed (expected rank < 3, but got 3 and 3)");
  CHECK(message([&] { UPSHOT_ENFORCE_LE(rank, 2); }) == "check failed (expected rank <= 2, but got 3 and 2)");
  CHECK(message([&] { UPSHOT_ENFORCE_GE(rank, 4); }) == "check failed (expected rank >= 4, but got 3 and 4)");
  CHECK(message([&] {
          UPSHOT_ENFORCE(rank == 3);
          UPSHOT_ENFORCE_NOT_NULL(&rank);
          UPSHOT_ENFORCE_EQ(rank, 3);
          UPSHOT_ENFORCE_GT(rank, 2);
          UPSHOT_ENFORCE_NE(rank, 4);
          UPSHOT_ENFORCE_LT(rank, 4);
          UPSHOT_ENFORCE_LE(rank, 3);
          UPSHOT_ENFORCE_GE(rank, 3);
          UPSHOT_ENFORCE_GT(rank, 3, upshot::Aborted("last"));
        }) == "last (expected rank > 3, but got 3 and 3)");
}

TEST_CASE("an uncaught exception prints its report", "[fork]") {
  const auto uncaught = [](auto f) {
    return last_words([&] {
      upshot::install_terminate_handler();
      std::thread(f).join();
    });
  };
  const std::string own = uncaught([] { upshot::throw_if_error(failing()); });
  CHECK(own.starts_with("upshot: uncaught exception\nNotFoundError: c: no key k\n"));
  CHECK(contains(own, "  stack\n"));
  CHECK(contains(uncaught([] { throw 7; }), "Error: int: 7"));
}

TEST_CASE("a zero byte does not cut what()") {
  const Status error = upshot::NotFound("no %s here", std::string("a\0b", 3)).with_origin({"a.cc", 1, "f"});
  std::string what;
  try {
    upshot::throw_error(error);
  } catch (const std::exception& thrown) {
    what = thrown.what();
  }
  CHECK(what == "NotFoundError: no a\\x00b here (a.cc:1)");
}

namespace bases {

struct Tagged {
  virtual ~Tagged() = default;
  int tag = 7;
};
struct Second : Tagged, std::out_of_range {
  Second() : std::out_of_range("second") {}
};
struct Hidden : private std::out_of_range {
  Hidden() : std::out_of_range("hidden") {}
};
struct Twice : std::range_error, std::length_error {
  Twice() : std::range_error("range"), std::length_error("length") {}
};

}  // namespace bases

TEST_CASE("an exception matches what a handler would catch") {
  const auto message_for = [](auto thrown) { return upshot::catching([&] { throw thrown; }).message(); };
  char text[] = "text";
  CHECK(message_for(bases::Second()) == "bases::Second: second");
  CHECK(message_for(bases::Hidden()) == "bases::Hidden");
  CHECK(message_for(bases::Twice()) == "bases::Twice");
  CHECK(message_for(text) == "char*: text");
  CHECK(message_for(&text) == "char (*) [5]");
}

TEST_CASE("an arm gets the base that it names") {
  const auto f = [] { throw bases::Second(); };
  const auto by_tag = [](const bases::Tagged& e) { return upshot::Aborted("%d", e.tag); };
  const auto by_text = [](const std::exception& e) { return upshot::Aborted("%s", e.what()); };
  CHECK(upshot::catching(f, by_tag, by_text).message() == "7");
  CHECK(upshot::catching(f, by_text, by_tag).message() == "second");
}

TEST_CASE("an exception that is not the current one keeps its name, and is current inside an arm") {
  const std::exception_ptr stored = std::make_exception_ptr(bases::Second());
  const auto arm = [&](const bases::Tagged& /*e*/) {
    return upshot::Aborted("%s", upshot::from_exception(std::current_exception()).message());
  };
  try {
    throw std::runtime_error("another");
  } catch (const std::exception&) {
    CHECK(upshot::from_exception(stored).message() == "bases::Second: second");
    CHECK(upshot::from_exception(stored, arm).message() == "bases::Second: second");
  }
}
