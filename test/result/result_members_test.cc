// What std::expected and absl::StatusOr can do with a value.
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>

#include "support.h"

using upshot::Code;
using upshot::OneOf;
using upshot::Result;
using upshot::Status;

namespace {

struct Refusing {
  explicit Refusing(bool refuses) {
    if (refuses) throw std::runtime_error("refused");
  }
};

struct Item {
  int size = 3;
  int twice() const { return 2 * size; }
  Result<int> checked() const { return size; }
};

struct OnlyTemporary {
  int operator()(int x) && { return x + 1; }
};
struct OnlyLvalue {
  int operator()(int x) & { return x + 2; }
};

struct Folder {
  std::string name;
  std::vector<Folder> children;
};

struct Opaque {};

template <class T>
concept Streamable = requires(std::ostream& out, const T& value) { out << value; };

template <class R>
concept MadeFromBraces = requires(void (*take)(R)) { take({}); };

template <class E>
void check_swaps() {
  using R = Result<std::unique_ptr<int>, E>;
  R a = std::make_unique<int>(1);
  R b = std::make_unique<int>(2);
  R c = NoSuchKey{"c"};
  R d = NoSuchKey{"d"};
  swap(a, b);
  CHECK((**a == 2 && **b == 1));
  a.swap(c);
  CHECK((a == NoSuchKey{"c"} && **c == 2));
  a.swap(d);
  CHECK((a == NoSuchKey{"d"} && d == NoSuchKey{"c"}));
  a.swap(b);
  a.swap(a);
  b.swap(b);
  CHECK((**a == 1 && b == NoSuchKey{"d"}));
  static_assert(std::is_nothrow_swappable_v<Result<std::unique_ptr<int>>>);
}

template <class E>
void check_an_unassignable_value() {
  Result<std::pair<const int, int>, E> entry(std::in_place, 1, 2);
  entry = NotReady{};
  CHECK(entry == NotReady{});
  CHECK(entry.emplace(3, 4).first == 3);

  Result<std::atomic<int>, E> counter = NotReady{};
  counter = 5;
  counter = 6;
  CHECK(counter->load() == 6);
  counter = NotReady{};
  CHECK(counter.emplace(7).load() == 7);
}

}  // namespace

static_assert(!MadeFromBraces<Result<int>> && MadeFromBraces<Result<void>>);
static_assert(!std::is_swappable_v<Result<std::mutex>>);
static_assert(Streamable<Result<int>> && !Streamable<Result<Opaque>>);
static_assert(std::is_trivially_copyable_v<Result<int, NotReady>>);

TEST_CASE("an open Result that was given nothing is an error that says so") {
  const Result<std::string> empty;
  CHECK(empty.error().to_string() == "InternalError: no value was set");
  CHECK(empty.error().context("c").detached().message() == "c: no value was set");
  std::map<int, Result<int>> results;
  CHECK(results[1].code() == Code::Internal);
  CHECK(std::vector<Result<std::mutex>>(2).back().code() == Code::Internal);
}

TEST_CASE("a Result is extended as a Status is") {
  const Result<int, NotReady> closed = NotReady{};
  const int line = __LINE__ + 2;
  const Result<int> error =
      closed.attach(upshot::RetryAfter{1}).caused_by(NoSuchKey{"k"}).with_code(Code::Aborted);
  CHECK(error ==
        Status(NotReady{}).attach(upshot::RetryAfter{1}).caused_by(NoSuchKey{"k"}).with_code(Code::Aborted));
  CHECK(error.error().origin().line() == line);
  CHECK(error.with_code(Code::DataLoss).caused_by(NotReady{}).code() == Code::DataLoss);
  CHECK(error.caused_by(NotReady{}).error().cause().errors().size() == 2);
  auto value = Result<std::unique_ptr<int>>(std::make_unique<int>(3))
                   .attach(NotReady{})
                   .caused_by(NotReady{})
                   .with_code(Code::Fatal);
  CHECK(**value == 3);
  CHECK(Result<void>().with_code(Code::Fatal).ok());
}

TEST_CASE("a value may be given in braces") {
  const auto one = []() -> Result<std::vector<std::size_t>> { return {{5}}; };
  const auto item = []() -> Result<Item> { return {{5}}; };
  CHECK((one() == std::vector<std::size_t>{5} && item()->size == 5));
}

TEST_CASE("emplace replaces a value or an error") {
  Result<std::vector<int>> dims(std::in_place, {1, 3}, std::allocator<int>());
  CHECK(dims == std::vector{1, 3});
  CHECK(dims.emplace(2U, 7) == std::vector{7, 7});
  dims = NotReady{};
  CHECK(dims.emplace({1, 2, 3}).size() == 3);

  int target = 0;
  Result<int&, NotReady> reference = NotReady{};
  reference.emplace(target) = 4;
  CHECK(target == 4);
  Result<void> nothing = NotReady{};
  nothing.emplace();
  CHECK(nothing.ok());
  Result<void, NotReady> closed = NotReady{};
  closed.emplace();
  CHECK(closed.ok());
}

TEST_CASE("an emplace that throws leaves an open Result an error, and a closed one as it was") {
  Result<Refusing> open(std::in_place, false);
  CHECK_THROWS_AS(open.emplace(true), std::runtime_error);
  CHECK(open.error().message() == "no value was set");
  Result<Refusing, NoSuchKey> closed = NoSuchKey{"k"};
  CHECK_THROWS_AS(closed.emplace(true), std::runtime_error);
  CHECK(closed == NoSuchKey{"k"});
}

TEST_CASE("a Result of an unassignable value is still given an error or a value") {
  check_an_unassignable_value<Status>();
  check_an_unassignable_value<OneOf<NoSuchKey, NotReady>>();
  Result<std::mutex> lock(std::in_place);
  lock = NotReady{};
  CHECK(lock == NotReady{});
  lock = Status();
  CHECK(lock.code() == Code::Internal);
}

TEST_CASE("a value may be assigned from a part of itself") {
  Result<Folder> folder = Folder{"a", {{std::string(40, 'b'), {{"c", {}}}}}};
  folder = folder->children[0];
  CHECK(folder->name == std::string(40, 'b'));
  folder = std::move(folder->children[0]);
  CHECK(folder->name == "c");
}

TEST_CASE("Results and Statuses swap") {
  check_swaps<Status>();
  check_swaps<OneOf<NotReady, NoSuchKey>>();
  int one = 1;
  int two = 2;
  Result<int&> a = one;
  Result<int&> b = two;
  swap(a, b);
  CHECK((&*a == &two && one == 1));
  Result<void> fine;
  Result<void> failed = NotReady{};
  swap(fine, failed);
  CHECK((fine == NotReady{} && failed.ok()));
  Status first = NotReady{};
  Status second;
  swap(first, second);
  CHECK((first.ok() && second == NotReady{}));
}

TEST_CASE("a conversion between Results is as explicit as that of their values") {
  static_assert(!std::is_convertible_v<Result<std::string_view>, Result<std::string>>);
  CHECK(Result<std::string>(Result<std::string_view>("a")) == "a");
  CHECK(Result<std::string>(Result<std::string_view, NotReady>(NotReady{})) == NotReady{});
  CHECK(Result<Refusing>(Result<bool>(false)).ok());
  struct Builder {
    explicit operator Status() const { return NotReady{}; }
    explicit operator bool() const { return true; }
  };
  static_assert(!std::is_convertible_v<Builder, Result<bool>>);
  CHECK(Result<bool>(Builder{}) == NotReady{});
}

TEST_CASE("the combinators call as std::invoke does") {
  Item item;
  CHECK(Result<Item>(item).transform(&Item::size) == 3);
  CHECK(Result<Item*>(&item).transform(&Item::twice) == 6);
  CHECK(Result<std::unique_ptr<Item>>(std::make_unique<Item>()).and_then(&Item::checked) == 3);
  CHECK(Result<std::reference_wrapper<Item>>(item).transform(&Item::size) == 3);
  CHECK(Result<int>(1).transform(OnlyTemporary{}).transform(OnlyLvalue{}) == 4);
  const Result<int, WrongByteCount> closed = WrongByteCount{1, 2};
  CHECK(closed.or_else(&WrongByteCount::required) == 2);
  CHECK(Result<int>(upshot::Aborted("a").caused_by(NotReady{})).transform_error(&Status::cause) ==
        NotReady{});
}

TEST_CASE("transform makes a value that cannot move") {
  const auto count = [](int n) { return std::atomic<int>(n); };
  CHECK(Result<int>(4).transform(count)->load() == 4);
  CHECK(Result<int, NotReady>(5).transform(count)->load() == 5);
  CHECK(Result<int, NotReady>(NotReady{}).transform(count) == NotReady{});
}

TEST_CASE("a Result prints its value or its error") {
  std::ostringstream out;
  out << Result<int>(80) << '|' << Result<void>() << '|' << Result<std::string, NotReady>(NotReady{});
  CHECK(out.str() == "80|OK|UnavailableError: not ready");
  CHECK(upshot::format("%v", std::vector<Result<std::vector<int>>>{std::vector{1, 2}, NoSuchKey{"k"}}) ==
        "[[1, 2], NotFoundError: no key k]");
}

TEST_CASE("a closed Result makes its value in place, if that cannot throw") {
  struct Anchored {
    explicit Anchored(int /*unused*/) noexcept : home(this) {}
    const Anchored* home;
  };
  Result<Anchored, NotReady> result = NotReady{};
  const Anchored& value = result.emplace(1);
  CHECK(value.home == &value);
}

// A closed Result of plain types can be changed while compiling.
static_assert([] {
  Result<int, OneOf<WrongByteCount, NotReady>> a = 1;
  Result<int, OneOf<WrongByteCount, NotReady>> b = NotReady{};
  swap(a, b);
  return a == NotReady{} && b == 1 && a.emplace(2) == 2;
}());

TEST_CASE("with_hop and with_origin extend the error of a Result, and pass a value on") {
  const upshot::Location query("query.sql", 3, "");
  const upshot::Result<int> failed = upshot::NotFound("none");
  const int line = __LINE__ + 1;
  const upshot::Status error = failed.with_hop().with_hop(query).with_origin(query).status();
  REQUIRE(error.return_trace().size() == 2);
  CHECK(error.return_trace()[0].line() == line);
  CHECK(std::string(error.return_trace()[1].file()) == "query.sql");
  CHECK(error.origin().line() == 3);
  CHECK(failed.status().return_trace().empty());
  CHECK(upshot::Result<int, NotReady>(NotReady{}).with_hop().status().origin().line() == __LINE__);
  CHECK(**upshot::Result<std::unique_ptr<int>>(std::make_unique<int>(4)).with_hop().with_origin(query) == 4);
}
