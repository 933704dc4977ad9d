#include "upshot/result.h"

#include <any>
#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <variant>

#include "death.h"
#include "support.h"

using upshot::Code;
using upshot::OneOf;
using upshot::Result;
using upshot::Status;

namespace {

struct Greedy {
  template <class T>
  Greedy(T&& /*anything*/) {}  // NOLINT(bugprone-forwarding-reference-overload)
};

// As Abseil's StatusBuilder.
struct Builder {
  operator Status() const { return upshot::Aborted("built"); }
  explicit operator bool() const { return false; }
};

struct ResultBuilder : Builder {
  template <class T>
  operator Result<T>() const {
    return upshot::NotFound("built whole");
  }
};

struct Anything {
  template <class T>
  operator T() const {
    return T();
  }
};

// The question whether this can be copied asks whether it converts to a Result<std::any>.
struct Reply {
  Reply(const Result<std::any>& /*result*/) {}
};

struct OwnStatus : Status {};
struct OwnResult : Result<int> {};

struct Incomplete;
[[maybe_unused]] Result<Incomplete>* only_named = nullptr;

struct Tree {
  Result<Tree> clone() const { return *this; }
  std::vector<Result<Tree>> children;
};

// Its copies and moves throw on demand, and it counts how many are alive.
struct Fragile {
  static inline bool breaks = false;
  static inline int alive = 0;
  Fragile() { ++alive; }
  Fragile(const Fragile& /*other*/) {
    if (breaks) throw std::runtime_error("copy");
    ++alive;
  }
  Fragile& operator=(const Fragile& /*other*/) = default;
  ~Fragile() { --alive; }
};

template <class E>
void check_a_throwing_assignment() {
  {
    Result<Fragile, E> good(std::in_place);
    Result<Fragile, E> target = NoSuchKey{std::string(40, 'k')};
    Fragile::breaks = true;
    CHECK_THROWS_AS(target = good, std::runtime_error);
    CHECK_THROWS_AS(target = std::move(good), std::runtime_error);
    Fragile::breaks = false;
    CHECK(target == NoSuchKey{std::string(40, 'k')});
    target = Result<Fragile, E>(std::in_place);
    CHECK(Fragile::alive == 2);
    target = NoSuchKey{"again"};
    CHECK(Fragile::alive == 1);
  }
  CHECK(Fragile::alive == 0);
}

template <class F>
auto retry(F f) {
  auto result = f();
  return result.ok() || result.code() != Code::Unavailable ? result : f();
}

Result<std::vector<int>> numbers() { return std::vector{1, 2, 3}; }
const Result<std::vector<int>> const_numbers() { return numbers(); }
Result<int> missing() { return upshot::NotFound("a message that is too long for a small string"); }

}  // namespace

static_assert(sizeof(Result<int>) == 2 * sizeof(void*) && sizeof(Result<void>) == sizeof(void*));
static_assert(!std::is_default_constructible_v<Result<int, NotReady>> &&
              std::is_default_constructible_v<Result<void>>);
static_assert(!std::is_constructible_v<Result<int>, upshot::Ok> &&
              !std::is_constructible_v<Result<std::any>, upshot::Ok>);
static_assert(std::is_constructible_v<bool, Result<int>> && !std::is_constructible_v<bool, Result<bool>>);
static_assert(!std::is_convertible_v<Result<int>, Status> &&
              !std::is_convertible_v<Result<int>, Result<void>>);
static_assert(!std::is_copy_constructible_v<Result<std::unique_ptr<int>>>);
static_assert(!std::is_move_constructible_v<Result<std::mutex>> &&
              !std::is_move_constructible_v<Result<std::mutex, NotReady>>);
static_assert(std::is_convertible_v<int&, Result<const int&>>);
static_assert(!std::is_constructible_v<Result<const int&>, int> &&
              !std::is_constructible_v<Result<const int&>, long&>);
static_assert(!std::is_constructible_v<Result<const int&>, std::in_place_t, const int&&>);
static_assert(!std::is_constructible_v<Result<const int&>, Result<int>&>);
static_assert(!std::is_convertible_v<int, Result<std::vector<int>>>);
static_assert(!std::is_constructible_v<Result<bool>, OwnResult>);
static_assert(!std::is_constructible_v<Result<std::string_view>, Result<std::string>>);
static_assert(std::is_same_v<decltype(*numbers()), std::vector<int>>);

TEST_CASE("a Result holds a value or an error") {
  Result<std::string> text = "abc";
  CHECK((text.ok() && text.has_value() && static_cast<bool>(text)));
  CHECK(text->size() == 3);
  CHECK(text.code() == Code::Ok);
  CHECK(text.status().ok());
  CHECK(text.context("c").value_or("x") == "abc");
  text = upshot::NotFound("n");
  CHECK(text.code() == Code::NotFound);
  CHECK(text.value_or("x") == "x");
  CHECK(text.context("c %d", 1).error().message() == "c 1: n");
  CHECK(text.error().message() == "n");
}

TEST_CASE("the value may be a reference, move-only, immovable or recursive") {
  int a = 1;
  int b = 2;
  Result<int&> reference = a;
  reference = b;
  *reference.context("c") = 3;
  CHECK((a == 1 && b == 3));
  CHECK(&*Result<const int&>(reference) == &b);

  const Result<std::shared_ptr<int>> shared =
      Result<std::unique_ptr<int>>(std::make_unique<int>(4)).context("c");
  CHECK(**shared == 4);
  Result<std::mutex> mutex(std::in_place);
  CHECK(mutex->try_lock());
  mutex->unlock();
  CHECK(Tree{{Tree{}}}.clone()->children.size() == 1);
  CHECK(Result<const std::string>("c").value() == "c");
}

TEST_CASE("an error never becomes a value") {
  CHECK(Result<int>(Status()).error().to_string() ==
        "InternalError: an OK Status was given where an error was needed");
  CHECK(Result<std::any>(upshot::NotFound("x")).code() == Code::NotFound);
  CHECK(Result<std::any>(NotReady{}).code() == Code::Unavailable);
  CHECK(Result<std::any>(missing()).code() == Code::NotFound);
  CHECK(std::any_cast<int>(*Result<std::any>(Result<int>(1))) == 1);
  CHECK(Result<Greedy>(OneOf<NotReady>(NotReady{})).code() == Code::Unavailable);
  CHECK(Result<Greedy>(missing()).code() == Code::NotFound);
  CHECK(Result<bool>(missing()).code() == Code::NotFound);
  Result<Greedy> greedy = upshot::NotFound("x");
  const Result<Greedy> copy = greedy;
  greedy = copy;
  const Result<Greedy> moved = std::move(greedy);
  CHECK((copy.error() == upshot::NotFound("x") && moved.error() == upshot::NotFound("x")));
  CHECK_FALSE(greedy.ok());  // NOLINT(bugprone-use-after-move)
  CHECK(Result<void>(NotReady{}).transform_error([](const Status&) { return Status(); }).code() ==
        Code::Internal);
}

TEST_CASE("an object that converts to a Status is an error, unless it is the value's own type") {
  const auto returned = []<class T>(std::type_identity<T>, const auto& object) -> Result<T> {
    return object;
  };
  CHECK(returned(std::type_identity<std::any>(), Builder{}).status() == upshot::Aborted("built"));
  CHECK(returned(std::type_identity<Greedy>(), Builder{}).status() == upshot::Aborted("built"));
  CHECK(returned(std::type_identity<void>(), Builder{}).status() == upshot::Aborted("built"));
  CHECK(Result<bool>(Builder{}).status() == upshot::Aborted("built"));
  CHECK(Result<std::any>(OwnStatus{NotReady{}}).status() == NotReady{});
  CHECK(Result<std::any>(OwnStatus{}).code() == Code::Internal);

  CHECK(returned(std::type_identity<std::any>(), ResultBuilder{}).status() ==
        upshot::NotFound("built whole"));
  CHECK(Result<bool>(ResultBuilder{}).status() == upshot::NotFound("built whole"));

  CHECK(Result<Builder>(Builder{}).ok());
  CHECK(Result<int>(Anything{}) == 0);
  static_assert(std::is_copy_constructible_v<Reply>);
}

TEST_CASE("assigning a Result to itself, or a part of itself, is safe") {
  Result<int> error = missing();
  Result<int>& same = error;
  error = same;
  error = std::move(same);
  CHECK(error == missing());
  Result<Tree> tree = Tree{{NotReady{}}};
  tree = tree->children[0];
  CHECK(tree.code() == Code::Unavailable);
}

TEST_CASE("Result<void> and Status convert both ways, and compare") {
  const Result<void> failed = upshot::NotFound("x");
  Status status = failed;
  CHECK((status == failed && failed == status && failed != upshot::Ok()));
  status = Result<void>();
  CHECK(status.ok());
  CHECK(Result<void>(status).ok());
  CHECK(Status(Result<void, NotReady>(NotReady{})).is<NotReady>());
}

TEST_CASE("Results compare by value or by error") {
  CHECK(Result(1) != Result(2));
  CHECK(Result<int>(1) == Result<long>(1));
  CHECK(Result<int>(-1) != Result<unsigned>(UINT32_MAX));
  CHECK((Result<int>(1) == 1 && 1 == Result<int>(1) && missing() != 1 && missing() != Result<int>(1)));
  CHECK(missing() == missing());
  CHECK(Result<int>(NotReady{}) == Result<int, NotReady>(NotReady{}));
}

TEST_CASE("generic code works") {
  int calls = 0;
  CHECK(retry([&]() -> Result<void> { return ++calls < 2 ? Status(NotReady{}) : Status(); }).ok());
  CHECK(*retry([] { return Result<int>(5); }) == 5);
  const std::function<Result<std::any>()> function = [] { return std::any(1); };
  std::vector<Result<std::any>> results = {function(), missing()};
  CHECK(results.rbegin() != results.rend());
  CHECK(results.erase(results.begin())->code() == Code::NotFound);
}

TEST_CASE("nothing dangles from a temporary") {
  int sum = 0;
  for (const int x : *numbers()) sum += x;
  for (const int x : numbers().value()) sum += x;
  for (const int x : *const_numbers()) sum += x;
  CHECK(sum == 18);
  auto&& status = missing().status();
  auto&& error = missing().error();
  CHECK((status == error && status.code() == Code::NotFound));
}

TEST_CASE("a T that throws leaves a valid Result") {
  check_a_throwing_assignment<Status>();
  check_a_throwing_assignment<OneOf<NotReady, NoSuchKey>>();
}

TEST_CASE("the combinators run one side and pass the other") {
  const auto half = [](int x) -> Result<int, NotReady> {
    if (x % 2 != 0) return NotReady{};
    return x / 2;
  };
  CHECK(Result<int>(4).and_then(half).and_then(half) == 1);
  CHECK(Result<int>(3).and_then(half) == NotReady{});
  CHECK(missing().and_then([](int) { return Status(); }).code() == Code::NotFound);
  const auto wider = half(2).and_then([](int) -> Result<void, NoSuchKey> { return NoSuchKey{"k"}; });
  static_assert(std::is_same_v<decltype(wider), const Result<void, OneOf<NotReady, NoSuchKey>>>);
  CHECK(wider == NoSuchKey{"k"});

  CHECK(numbers().transform(&std::vector<int>::size) == 3);
  CHECK(Result<void>().transform([] { return 1; }).transform([](int) {}).ok());
  CHECK(missing().transform([](int x) { return x + 1; }) == missing());
  CHECK(*Result(std::make_unique<int>(2)).transform([](std::unique_ptr<int> p) { return *p; }) == 2);
  CHECK(missing().or_else([](const Status&) { return Result<int>(7); }) == 7);
  CHECK(Result<int>(1).or_else([](const Status&) { return Result<int>(7); }) == 1);
  CHECK(missing().transform_error([](const Status&) { return NotReady{}; }) == half(1));
}

TEST_CASE("reading the wrong side aborts with the report", "[fork]") {
  const std::string words = last_words([] { static_cast<void>(*missing()); });
  CHECK(
      words.starts_with("upshot: read the value of a Result that holds an error\nNotFoundError: a message"));
  CHECK(contains(words, "result_test.cc:"));
  const std::string not_ready =
      "upshot: read the value of a Result that holds an error\nUnavailableError: not ready\n";
  CHECK(last_words([] {
          static_cast<void>(Result<std::string, NotReady>(NotReady{})->size());
        }).starts_with(not_ready));
  CHECK(last_words([] { Result<void>(NotReady{}).value(); }).starts_with(not_ready));
  CHECK(last_words([] { Result<int>(1).error().ignore(); }) ==
        "upshot: read the error of a Result that holds a value\n");
}

TEST_CASE("a literal converts without a warning") {
  CHECK([]() -> Result<std::size_t> { return 0; }() == 0);
  CHECK([]() -> Result<std::uint8_t, NotReady> { return 1; }() == 1);
  CHECK([]() -> Result<float> { return 1.5; }() == 1.5);
}

// A number narrows only where that is spelled out, and nothing that is about to end becomes a view.
template <class From, class T>
constexpr bool kOnlyExplicit =
    !std::is_convertible_v<From, Result<T>> && std::is_constructible_v<Result<T>, From>;
static_assert(kOnlyExplicit<Result<long long>, int> && kOnlyExplicit<Result<double>, float> &&
              kOnlyExplicit<Result<int>, unsigned> && kOnlyExplicit<Result<int*>, bool>);
static_assert(std::is_convertible_v<Result<int>, Result<long long>> &&
              std::is_convertible_v<double, Result<int>>);
static_assert(!std::is_constructible_v<Result<bool>, const char*> &&
              !std::is_constructible_v<Result<bool>, void (&)()>);
static_assert(
    !std::is_constructible_v<Result<std::string_view>, std::string> &&
    !std::is_constructible_v<Result<std::string_view>, std::in_place_t, const std::string> &&
    !std::is_constructible_v<Result<std::optional<std::string_view>, NotReady>, std::string> &&
    !std::is_constructible_v<Result<std::span<const int>>, std::vector<int>> &&
    !std::is_constructible_v<Result<std::span<const int>>, std::array<int, 2>> &&
    !std::is_constructible_v<Result<std::span<const std::string_view>>, std::vector<std::string_view>> &&
    !std::is_assignable_v<Result<std::string_view>&, std::string>);
static_assert(std::is_convertible_v<std::string&, Result<std::string_view>> &&
              std::is_convertible_v<std::span<int>, Result<std::span<const int>>> &&
              std::is_convertible_v<std::nullopt_t, Result<std::optional<std::string_view>>> &&
              std::is_convertible_v<std::string, Result<std::variant<std::string_view, std::string>>>);
static_assert(!std::is_convertible_v<Result<int>, std::any> &&
              !std::is_convertible_v<Result<void>&, std::any> &&
              !std::is_convertible_v<OneOf<NotReady>, std::any>);

TEST_CASE("status() of an open Result in a variable is its own, and of any other a copy") {
  Result<int> failed = upshot::NotFound("no tensor %s", "decoder.layers.12.attention");
  const Result<int> success = 1;
  CHECK(&failed.status() == &failed.error());
  CHECK(success.status().ok());
  static_assert(std::is_same_v<decltype(std::move(failed).status()), Status>);
  static_assert(std::is_same_v<decltype(std::declval<const Result<int>>().status()), Status>);
  static_assert(std::is_same_v<decltype(std::declval<Result<int, NotReady>&>().status()), Status>);
}

struct OnlyDeclared;

TEST_CASE("a Result may refer to a class that is only declared") {
  char byte = 0;
  auto* const object = reinterpret_cast<OnlyDeclared*>(&byte);
  const auto find = [](OnlyDeclared* pointer) -> Result<OnlyDeclared&> {
    UPSHOT_ENSURE_NOT_NULL(pointer);
    return *pointer;
  };
  const auto relay = [&](OnlyDeclared* pointer) -> Result<const OnlyDeclared&> {
    return UPSHOT_TRY(find(pointer));
  };
  CHECK(&*relay(object) == object);
  CHECK(&Result<const OnlyDeclared&>(find(object)).value() == object);
  CHECK(relay(nullptr).context("finding").code() == Code::Internal);
}
