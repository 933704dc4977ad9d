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
