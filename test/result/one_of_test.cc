#include "upshot/one_of.h"

#include <array>
#include <future>
#include <map>
#include <sstream>
#include <unordered_map>

#include "support.h"

using upshot::Code;
using upshot::OneOf;
using upshot::Result;
using upshot::Status;

namespace {

template <int N>
struct Numbered {
  int value;
  static constexpr upshot::ErrorSpec spec{.code = Code::Aborted, .format = "%d"};
};

template <int... N>
OneOf<Numbered<N>...> set_of(std::integer_sequence<int, N...>);
using Thirty = decltype(set_of(std::make_integer_sequence<int, 30>{}));

struct Sixteen {
  int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o;
  std::string p;
  static constexpr upshot::ErrorSpec spec{.format = "%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d %s"};
};

struct Point {
  int x, y;
  bool operator==(const Point&) const = default;
};

struct alignas(64) Rich {
  std::optional<int> limit;
  Point point;
  std::array<int, 2> dims;
  std::map<int, std::string> names;
  static constexpr upshot::ErrorSpec spec{.code = Code::OutOfRange};
  std::string describe() const {
    return upshot::format("100%% at %d, %d", point.x, reinterpret_cast<std::uintptr_t>(this) % 64);
  }
};

using Small = OneOf<WrongByteCount, NotReady>;
using Large = OneOf<NoSuchKey, NotReady, WrongByteCount>;

constexpr Result<int, WrongByteCount> exactly_four(int x) {
  UPSHOT_ENSURE_EQ(x, 4, WrongByteCount{x, 4});
  return x;
}

constexpr Result<long, Small> twice_over(int x) {
  UPSHOT_ENSURE(x != 0, NotReady{});
  UPSHOT_RETURN_IF_ERROR(exactly_four(x));
  UPSHOT_ASSIGN_OR_RETURN(const int four, exactly_four(x));
  return 2 * four;
}

}  // namespace

static_assert(
    std::is_same_v<OneOf<Small, NotReady, OneOf<NoSuchKey>>, OneOf<WrongByteCount, NotReady, NoSuchKey>>);
static_assert(std::is_convertible_v<Small, Large> && !std::is_constructible_v<Small, Large>);
static_assert(std::is_convertible_v<Result<int, Small>, Result<long, Large>>);
static_assert(!std::is_constructible_v<Result<int, Small>, Result<int, Large>>);
static_assert(!std::is_constructible_v<Result<int, Small>, Status> &&
              !std::is_constructible_v<Small, NoSuchKey>);
static_assert(std::is_trivially_copyable_v<Result<int, Small>> &&
              std::is_trivially_copyable_v<Result<void, Thirty>>);
static_assert(std::is_trivially_copyable_v<Result<int&, NotReady>> && sizeof(Result<int, Small>) == 16);
static_assert(*twice_over(4) == 8 && twice_over(0).error().is<NotReady>() &&
              twice_over(0).code() == Code::Unavailable);
static_assert(twice_over(3).error().as<WrongByteCount>()->provided == 3 &&
              twice_over(3) == WrongByteCount{3, 4});
static_assert(Thirty(Numbered<29>{5}).as<Numbered<29>>()->value == 5 &&
              !Thirty(Numbered<8>{}).is<Numbered<0>>());

TEST_CASE("a set shows the case that it holds") {
  const Large error = Small(WrongByteCount{1, 2});
  CHECK((error.is<WrongByteCount>() && !error.as<NotReady>()));
  CHECK(error.code() == Code::InvalidArgument);
  CHECK(error.message() == "got 1 bytes, need 2");
  std::ostringstream out;
  out << error;
  CHECK(out.str() == "InvalidArgumentError: got 1 bytes, need 2");
  CHECK(error.to_string() == "InvalidArgumentError: got 1 bytes, need 2");
  CHECK(upshot::format("%s", error) == "InvalidArgumentError: got 1 bytes, need 2");
}

TEST_CASE("sets compare and hash by case and fields") {
  std::unordered_map<Large, int> counts;
  for (const Large& error : std::vector<Large>{NoSuchKey{"a"}, NoSuchKey{"b"}, NoSuchKey{"a"}, NotReady{}})
    ++counts[error];
  CHECK(counts.size() == 3);
  CHECK(counts[NoSuchKey{"a"}] == 2);
  CHECK(std::hash<Large>{}(NoSuchKey{"a"}) != std::hash<Large>{}(NoSuchKey{"b"}));
  CHECK(Large(NotReady{}) == Small(NotReady{}));
  CHECK(Small(NotReady{}) != NoSuchKey{"a"});
  CHECK(Thirty(Numbered<1>{1}) != Thirty(Numbered<17>{1}));
  CHECK(Status(NotReady{}) == Small(NotReady{}));
}

TEST_CASE("a set of cases that own memory copies, moves and assigns") {
  const NoSuchKey key{std::string(50, 'k')};
  Large a = key;
  Large b = a;
  a = NotReady{};
  std::swap(a, b);
  b = a;
  CHECK((a == key && b == key));
  const Status moved = std::move(a);
  CHECK(moved.as<NoSuchKey>()->key == key.key);
}

TEST_CASE("a typed error may have 16 fields, or any fields and describe()") {
  CHECK(Status(Sixteen{1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, "end"}).message() ==
        "123456789012345 end");
  const Rich rich{5, {1, 2}, {3, 4}, {{1, "one"}}};
  Rich other = rich;
  other.names[1] = "uno";
  CHECK(Status(rich).to_string() == "OutOfRangeError: 100% at 1, 0");
  CHECK(Status(rich).as<Rich>()->limit == 5);
  CHECK(Status(rich) == Status(rich));
  CHECK(Status(rich) != Status(other));
}

TEST_CASE("a typed error is found after a thread, a future and a container", "[threads]") {
  const auto fail = []() -> Result<int> { return UPSHOT_TRY(exactly_four(9).context("c")); };
  const std::vector<Status> errors = {std::async(std::launch::async, fail).get().status()};
  CHECK(errors[0].as<WrongByteCount>()->provided == 9);
  CHECK(errors[0].message() == "c: got 9 bytes, need 4");
}

TEST_CASE("a set widens through the macros") {
  const auto wide = [](int x) -> Result<std::string, Large> {
    return std::to_string(UPSHOT_TRY(twice_over(x)));
  };
  const auto bare = [](int x) -> Large {
    UPSHOT_RETURN_IF_ERROR(twice_over(x));
    return NoSuchKey{"none"};
  };
  CHECK(wide(4) == "8");
  CHECK(wide(0) == NotReady{});
  CHECK(bare(1) == WrongByteCount{1, 4});
}

TEST_CASE("a Status gives a set back: the error itself, then the newest detail, then a member") {
  using Set = upshot::OneOf<NotReady, NoSuchKey, WrongByteCount>;
  const upshot::Status plain = upshot::Aborted("none of them");
  CHECK(upshot::Status(WrongByteCount{1, 2}).attach(NotReady{}).as<Set>() == WrongByteCount{1, 2});
  CHECK(plain.attach(NotReady{}).attach(NoSuchKey{"k"}).context("c").as<Set>() == NoSuchKey{"k"});
  CHECK(upshot::join(plain, NoSuchKey{"k"}, NotReady{}).as<Set>() == NoSuchKey{"k"});
  CHECK(upshot::join(plain, NotReady{}).attach(NoSuchKey{"own"}).as<Set>() == NoSuchKey{"own"});
  CHECK(upshot::Status(WrongByteCount{1, 2}).detached().attach(NotReady{}).as<Set>() == WrongByteCount{1, 2});
  CHECK(plain.attach(NoSuchKey{"k"}).is<Set>());
  for (const upshot::Status& none : {upshot::Status(), plain, plain.caused_by(NotReady{})}) {
    CHECK(!none.is<Set>());
    CHECK(!none.as<Set>());
  }
}
