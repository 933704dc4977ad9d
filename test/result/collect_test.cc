#include "upshot/collect.h"

#include <memory>
#include <ranges>
#include <span>

#include "support.h"

using upshot::Result;

TEST_CASE("collect copies from a container that stays, and moves from one that does not") {
  std::vector<Result<std::string>> texts = {"a", "b"};
  CHECK(upshot::collect(texts) == std::vector<std::string>{"a", "b"});
  CHECK(upshot::collect(std::span(texts)) == std::vector<std::string>{"a", "b"});
  CHECK(upshot::collect(texts | std::views::reverse) == std::vector<std::string>{"b", "a"});
  const struct Slice {
    Result<std::string>* first;
    auto* begin() const { return first; }
    auto* end() const { return first + 1; }
  } slice{texts.data()};
  CHECK(upshot::collect(Slice(slice)) == std::vector<std::string>{"a"});
  CHECK((texts[0] == "a" && texts[1] == "b"));
  std::vector<Result<std::unique_ptr<int>>> pointers;
  pointers.emplace_back(std::make_unique<int>(3));
  const auto moved = upshot::collect(std::move(pointers));
  CHECK(*moved->at(0) == 3);
  CHECK(upshot::collect(std::vector<Result<int>>())->empty());
}

TEST_CASE("collect stops at the first error") {
  int calls = 0;
  const auto step = [&](int x) -> Result<int, WrongByteCount> {
    ++calls;
    if (x >= 2) return WrongByteCount{x, 1};
    return x;
  };
  CHECK(upshot::collect(std::views::iota(0, 9) | std::views::transform(step)) == WrongByteCount{2, 1});
  CHECK(calls == 3);
}

TEST_CASE("collect_all gives a tuple of the values, with nothing for a Status or void") {
  int number = 1;
  const upshot::Result<std::string> kept = "copied";
  auto all =
      upshot::collect_all(upshot::Result<std::unique_ptr<int>>(std::make_unique<int>(2)), upshot::Status(),
                          kept, upshot::Result<void>(), upshot::Result<int&, NotReady>(number));
  static_assert(
      std::is_same_v<decltype(all), upshot::Result<std::tuple<std::unique_ptr<int>, std::string, int&>>>);
  const auto& [moved, copied, referred] = *all;
  CHECK(*moved == 2);
  CHECK(copied == *kept);
  CHECK(&referred == &number);
}

TEST_CASE("collect_all keeps a value that is itself a tuple, or takes anything, as one element") {
  const auto nested = upshot::collect_all(upshot::Result<std::tuple<int>>(std::tuple(1)), upshot::Status());
  CHECK(std::get<0>(std::get<0>(*nested)) == 1);
  const auto any = upshot::collect_all(upshot::Result<std::any>(2), upshot::Status());
  CHECK(std::any_cast<int>(std::get<0>(*any)) == 2);
}

TEST_CASE("collect_all joins every error, in the order written") {
  const upshot::Result<int> first = upshot::NotFound("a");
  const upshot::Result<int, NotReady> closed = NotReady{};
  const upshot::Status error =
      upshot::collect_all(first, upshot::Result<int>(1), closed, upshot::Aborted("c")).status();
  CHECK(error == upshot::join(first, closed, upshot::Aborted("c")));
  CHECK(error.errors().size() == 3);
  CHECK(upshot::collect_all(upshot::Result<int>(1), first).status() == first.status());
}
