// Errors of 100,000 parts, on a stack far too small for recursion.
#include "small_stack.h"
#include "support.h"
#include "upshot/interop/portable.h"

using upshot::Status;

namespace {

#ifdef SANITIZED
constexpr int kParts = 10'000;  // The other builds have the full size, at a tenth of the cost.
#else
constexpr int kParts = 100'000;
#endif

Status returned(const Status& status) {
  UPSHOT_RETURN_IF_ERROR(status);
  return upshot::Ok();
}

// Grows an error from lvalues, puts it through everything, and lets `check` look at it.
void grow(Status (*step)(const Status&), void (*check)(const Status&)) {
  on_a_small_stack([&] {
    Status error = WrongByteCount{1, 2};
    for (int i = 0; i < kParts; ++i) error = step(error);
    const Status twin = error.detached();
    CHECK((twin == error));
    CHECK(std::hash<Status>{}(twin) == std::hash<Status>{}(error));
    CHECK(error.message().size() <= std::size_t{1} << 20);
    CHECK(error.report().starts_with(upshot::error_name(error.code())));
    CHECK_FALSE(error.is<NotReady>());
    CHECK(upshot::from_bytes(upshot::to_bytes(upshot::to_portable(error))).value().code == error.code());
    check(error);
  });
}

}  // namespace

TEST_CASE("100,000 hops", "[threads]") {
  grow(returned, [](const Status& e) {
    CHECK(e.return_trace().size() == kParts);
    CHECK(e.message() == "got 1 bytes, need 2");
    CHECK(contains(e.report(), "\n  ...  " + std::to_string(kParts - 64) + " more\n"));
  });
}

TEST_CASE("100,000 contexts", "[threads]") {
  grow([](const Status& e) { return e.context(std::string(120, 'c')); },
       [](const Status& e) {
         const std::string& message = e.message();
         CHECK(message.size() == std::size_t{1} << 20);
         CHECK(message.starts_with(std::string(120, 'c') + ": c"));
         CHECK(message.ends_with("... [cut]: got 1 bytes, need 2"));
       });
}

TEST_CASE("100,000 details", "[threads]") {
  grow([](const Status& e) { return e.attach(upshot::RetryAfter{1}); },
       [](const Status& e) {
         CHECK(e.is<WrongByteCount>());
         CHECK(e.as<upshot::RetryAfter>() == upshot::RetryAfter{1});
         CHECK(upshot::to_portable(e).details.size() == kParts + 1);
       });
}

TEST_CASE("100,000 causes", "[threads]") {
  grow([](const Status& e) { return upshot::Aborted("a").caused_by(e); },
       [](const Status& e) {
         int causes = 0;
         for (Status cause = e.cause(); !cause.ok(); cause = cause.cause()) ++causes;
         CHECK(causes == kParts);
         CHECK(e.root_cause().is<WrongByteCount>());
         CHECK(e.to_string().ends_with("; caused by InvalidArgumentError: got 1 bytes, need 2"));
       });
}

TEST_CASE("100,000 joined errors", "[threads]") {
  grow([](const Status& e) { return upshot::join(e, upshot::Aborted("a")); },
       [](const Status& e) {
         CHECK(e.errors().size() == kParts + 1);
         std::string message = "got 1 bytes, need 2";
         for (int i = 0; i < kParts; ++i) message += "; a";
         CHECK((e.message() == message));
       });
}

TEST_CASE("100,000 joins, each inside the next", "[threads]") {
  grow([](const Status& e) { return upshot::join(upshot::Aborted("a"), e).context("c"); },
       [](const Status& e) {
         CHECK(e.is<WrongByteCount>());
         std::string message;
         for (int i = 0; i < kParts; ++i) message += "c: a; ";
         CHECK((e.message() == message + "got 1 bytes, need 2"));
       });
}

TEST_CASE("100,000 tasks whose shared cause has 100,000 hops") {
  Status cause = upshot::DataLoss("disk").context("c");
  for (int i = 0; i < kParts; ++i) cause = cause.with_hop();
  std::vector<Status> tasks;
  tasks.reserve(kParts);
  for (int i = 0; i < kParts; ++i) tasks.push_back(upshot::Aborted("task %d", i).caused_by(cause));
  const upshot::PortableError all = upshot::to_portable(upshot::join(tasks));
  REQUIRE(all.joined.size() == kParts);
  CHECK(all.joined.back().cause.at(0).message == "c: disk");
}
