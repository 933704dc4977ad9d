// Errors among threads, and outside main. CI also runs this under ThreadSanitizer.
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "support.h"
#include "upshot/exception.h"

using upshot::Status;

namespace {

Status hand_up(Status status) {
  UPSHOT_RETURN_IF_ERROR(std::move(status));
  return upshot::Ok();
}

bool errors_work() {
  const Status error = hand_up(Status(NoSuchKey{"k"}).context("c %d", 1)).with_stack_trace().detached();
  return error.message() == "c 1: no key k" && contains(error.report(), "#0 ") == kHasStacks;
}

struct OutsideMain {
  bool worked_before = errors_work();
  Status kept = upshot::NotFound("kept");
  ~OutsideMain() {
    if (!errors_work() || kept.message() != "kept") std::abort();
  }
} const outside_main;

// This one runs after the library's own clean-up when that is linked statically.
[[gnu::destructor(101)]] void last_of_all() {
  if (!errors_work()) std::abort();
}

template <class F>
void on_eight_threads(F f) {
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) threads.emplace_back(f);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

TEST_CASE("errors work before main") { CHECK(outside_main.worked_before); }

TEST_CASE("many threads copy, extend and read one Status", "[threads]") {
  const Status shared = hand_up(Status(WrongByteCount{1, 2}).caused_by(NotReady{})).with_stack_trace();
  std::atomic<int> wrong = 0;
  on_eight_threads([&] {
    for (int i = 0; i < 300; ++i) {
      const Status mine = hand_up(hand_up(shared).context("%d", i));
      wrong +=
          mine.message() != std::to_string(i) + ": got 1 bytes, need 2" || mine.return_trace().size() != 3;
      wrong += shared.return_trace().size() != 1 || upshot::join(mine, shared).errors().size() != 2;
      if (i % 100 != 0) continue;
      const std::string first_line = "InvalidArgumentError: " + std::to_string(i) + ": got 1 bytes, need 2\n";
      wrong += mine.stack_trace().frames().empty() || !mine.detached().report().starts_with(first_line);
    }
  });
  CHECK(wrong == 0);
}

TEST_CASE("the last owner of an error may be any thread", "[threads]") {
  std::atomic<int> wrong = 0;
  for (int round = 0; round < 30; ++round) {
    std::vector<Status> copies(8, upshot::NotFound("x %d", round));
    std::atomic<std::size_t> next = 0;
    on_eight_threads([&] { wrong += hand_up(std::move(copies[next++])).return_trace().size() != 1; });
  }
  CHECK(wrong == 0);
}

TEST_CASE("errors work in the destructors of an ending thread", "[threads]") {
  static std::atomic<int> worked = 0;
  struct AtExit {
    Status kept;
    ~AtExit() { worked += errors_work(); }
  };
  pthread_key_t key{};
  REQUIRE(pthread_key_create(&key, [](void* object) { delete static_cast<AtExit*>(object); }) == 0);
  on_eight_threads([&] {
#ifndef __MINGW32__  // It frees a thread_local object before it destroys it.
    thread_local
#endif
        const AtExit local{upshot::NotFound("local")};
    pthread_setspecific(key, new AtExit{hand_up(local.kept)});
  });
  pthread_key_delete(key);
  CHECK(worked == 16);
}

TEST_CASE("threads that read one Status at once all get the same lasting message", "[threads]") {
  Status error = upshot::NotFound("no tensor %s", std::string(100, 't'));
  for (int round = 0; round < 50; ++round) {
    error = error.context("in %d", round);
    std::atomic<const std::string*> first = nullptr;
    std::atomic<int> others = 0;
    on_eight_threads([&](auto...) {
      const std::string* expected = nullptr;
      const std::string& text = error.message();
      others += !first.compare_exchange_strong(expected, &text) && expected != &text;
    });
    CHECK(others == 0);
    CHECK(first.load()->starts_with("in " + std::to_string(round) + ": "));
  }
}

TEST_CASE("threads may copy the same names of places at once", "[threads]") {
  std::atomic<int> wrong = 0;
  on_eight_threads([&](auto...) {
    for (int i = 0; i < 300; ++i) {
      const std::string file = upshot::format("job%d.lua", i);
      wrong += upshot::Aborted("x").with_origin({file.c_str(), 1, "f"}).origin().file() != file;
    }
  });
  CHECK(wrong == 0);
}
