#include "upshot/format.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdio>
#include <deque>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <span>
#include <stdexcept>

#include "support.h"

namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;

enum class Plain : char { kSeven = 7 };
enum Unscoped : unsigned char { kSixtyFive = 65 };
enum class Colour { kRed };
std::ostream& operator<<(std::ostream& out, Colour /*colour*/) { return out << "red"; }

struct Streamed {
  int x;
  friend std::ostream& operator<<(std::ostream& out, const Streamed& s) { return out << "<" << s.x << ">"; }
};

struct Both {
  friend void AbslStringify(auto& sink, const Both& /*both*/) {
    sink.Append("stringified");
    sink.Append(2, '!');
  }
  [[maybe_unused]] friend std::ostream& operator<<(std::ostream& out, const Both& /*both*/) {
    return out << "streamed";
  }
};

struct Throws {
  friend std::ostream& operator<<(std::ostream& /*out*/, const Throws& /*value*/) {
    throw std::runtime_error("no");
  }
};

// A format that was made at run time, which only the library's insides allow.
template <class... Args>
upshot::Format<Args...> unchecked(const std::string& spec, const upshot::internal::FormatCheck& check) {
  // A positional format need not use every argument.
  upshot::Format<Args...> format("%1$v");
  format.text = spec.c_str();
  format.form = check.partial ? format.kPartialLiteral : format.kLiteral;
  return format;
}

// Printing at once and printing from an error are different paths, so each conversion takes both.
template <class... Args>
void check_against_printf(const std::string& spec, Args... args) {
  char expected[8192];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
  const int size = std::snprintf(expected, sizeof expected, spec.c_str(), args...);
#pragma GCC diagnostic pop
  namespace internal = upshot::internal;
  const internal::FormatCheck check = internal::check_format(spec.c_str(), sizeof...(args));
  const upshot::Status error(upshot::Code::Internal, unchecked<Args...>(spec, check), args...);
  CAPTURE(spec);
  REQUIRE(check.fault == internal::FormatFault::kNone);
  REQUIRE(internal::print(spec.c_str(), {internal::to_argument(args)...}) ==
          std::string(expected, static_cast<std::size_t>(size)));
  REQUIRE(error.message() == std::string(expected, static_cast<std::size_t>(size)));
}

}  // namespace

TEST_CASE("a subnormal number in hex is what printf prints", "[glibc]") {
  for (const std::uint64_t bits :
       {0x1ULL, 0x18ULL, 0x28ULL, 0x8000000000000ULL, 0x8000000000001ULL, 0xfffffffffffffULL}) {
    for (int precision = -1; precision < 16; ++precision) {
      const auto number = std::bit_cast<double>(bits);
      check_against_printf("%.*a %#.*A", precision, number, precision, -number);
    }
  }
}

TEST_CASE("any conversion that printf defines prints what printf prints", "[glibc]") {
  std::mt19937_64 random(20261225);
  const auto pick = [&](std::string_view letters) {
    return std::string(1, letters[static_cast<std::size_t>(random() % letters.size())]);
  };
  const auto start = [&](std::string_view flags, bool precision) {
    std::string spec = "a%%%";
    for (const char flag : flags) spec.append(random() % 3 == 0 ? 1 : 0, flag);
    if (random() % 2 == 0) spec += std::to_string(1 + random() % 30);
    if (precision && random() % 2 == 0) spec += random() % 8 == 0 ? "." : "." + std::to_string(random() % 25);
    return spec;
  };
  using Limits = std::numeric_limits<double>;
  const double specials[] = {0.0,
                             -0.0,
                             0.5,
                             2.5,
                             1e-5,
                             100000,
                             Limits::infinity(),
                             Limits::quiet_NaN(),
                             Limits::max(),
                             Limits::denorm_min()};
  for (int round = 0; round < 3000; ++round) {
    const std::uint64_t bits = random() % 8 == 0 ? 0 : random() >> (random() % 64);
    const auto sign = random() % 2 == 0 ? 1 : ~std::uint64_t{0};
    const double real = round % 3 == 0   ? specials[random() % std::size(specials)]
                        : round % 3 == 1 ? std::bit_cast<double>(random())
                                         : static_cast<double>(bits % 100000) / 64;
    check_against_printf(start("-+ 0", true) + pick("di"), static_cast<int>(bits * sign));
    check_against_printf(start("-+ 0", true) + "lld", std::bit_cast<long long>(bits * sign));
    check_against_printf(start("-+ 0", true) + "zu", static_cast<std::size_t>(bits));
    check_against_printf(start("-+ #0", true) + pick("xXo"), static_cast<int>(bits * sign));
    check_against_printf(start("-#0", true) + "hh" + pick("xXo"), static_cast<signed char>(bits));
    check_against_printf(start("-+ #0", true) + pick("fFeEgGaA"), real);
    check_against_printf(start("-+ #0", true) + pick("feg"),
                         static_cast<float>(static_cast<double>(bits % 1000) / 7));
    check_against_printf(start("-+ #0", true) + "L" + pick("fega"), static_cast<long double>(real) / 3);
    check_against_printf("%." + std::to_string(bits % 10) + pick("feg") + "|%" + pick("feg"), real, real);
    check_against_printf(start("-", true) + "s", &"the quick brown fox"[bits % 20]);
    check_against_printf(start("-", false) + "c", static_cast<char>(bits));
    check_against_printf(start("-", false) + "p", reinterpret_cast<void*>(bits));
    const int width = static_cast<int>(random() % 41) - 20;
    const int precision = static_cast<int>(random() % 12) - 3;
    check_against_printf("%*.*f|%0*.*d|%*.*s", width, precision, real, width, precision, width, width,
                         precision, "abcdef");
    check_against_printf("%3$s %2$*1$d %3$.2s", width, precision, "text");
  }
}

TEST_CASE("a number that rounds up to a power of ten prints what printf prints", "[glibc]") {
  for (const double number : {9.96, 99.9, 100.0, 999.99, 999999.5, 1e6, 0.000099996, 0.99996, 9.9996e20}) {
    for (const char* spec : {"%#g", "%#.0g", "%#.1g", "%#.2g", "%#.3G", "%.2g", "%#.2e"}) {
      check_against_printf(spec, number);
    }
  }
}

TEST_CASE("any other pair prints the value naturally") {
  CHECK(upshot::format("%d %s %d %u %f", "text", 42, 2.5, -1, 7) == "text 42 2.5 -1 7");
  CHECK(upshot::format("%s %d %v %s %d %c", true, true, false, 'a', 'a', 66) == "true 1 false a 97 B");
  CHECK(upshot::format("%s %s %s %v", 0.1, 0.1F, 1e100, 1.0 / 3) == "0.1 0.1 1e+100 0.3333333333333333");
  CHECK(upshot::format("%5s|%-5d|%.1s|%.1d", 42, "ab", 123, "abc") == "   42|ab   |123|abc");
  CHECK(upshot::format("%x %x %o", std::int8_t{-1}, -1LL, short{-1}) == "ff ffffffffffffffff 177777");
  CHECK(upshot::format("%hhd %ld %s", 70000, UINT64_MAX, std::uint8_t{200}) ==
        "70000 18446744073709551615 200");
  CHECK(upshot::format("%s %s %p", static_cast<const char*>(nullptr), nullptr, static_cast<char*>(nullptr)) ==
        "(null) (null) (nil)");
  CHECK(upshot::format("%s %d", reinterpret_cast<int*>(0x10), reinterpret_cast<void*>(0x20)) == "0x10 0x20");
#ifdef __SIZEOF_INT128__
  CHECK(upshot::format("%d %x", -(__int128_t{1} << 100), __uint128_t{1} << 64) ==
        "-1267650600228229401496703205376 10000000000000000");
#endif
  CHECK(upshot::format("%s", reinterpret_cast<const unsigned char*>("bytes")) == "bytes");
  CHECK(upshot::format("%2$s %2$s", 1, 2, 3) == "2 2");
  CHECK(upshot::format("%*d", "wide", 1) == "1");
  const volatile int changing = 3;
  CHECK(upshot::Internal("%d %s", changing, upshot::format("%d", changing)).message() == "3 3");
}

TEST_CASE("a type prints by the first way that fits") {
  CHECK(upshot::format("%v %s %.3s %14s", Both{}, Streamed{1}, Streamed{1234}, Both{}) ==
        "stringified!! <1> <12  stringified!!");
  CHECK(upshot::format("%s %s %x %d", Plain::kSeven, kSixtyFive, kSixtyFive, Colour::kRed) ==
        "kSeven 65 41 red");
  CHECK(upshot::format("%s %s", std::vector{'h', 'i'}, std::list{'h', 'i'}) == "hi [h, i]");
  const int dims[] = {1, 3, 224};
  CHECK(upshot::format("%s %d %v", dims, std::span(dims).first(0), std::vector<bool>{true}) ==
        "[1, 3, 224] [] [true]");
  CHECK(upshot::format("%s", std::vector<std::array<std::string, 2>>{{"a", "b"}}) == "[[a, b]]");
  CHECK(upshot::format("%s; %s; %s; %s", upshot::Code::NotFound, upshot::NotFound("x"), upshot::Status(),
                       NoSuchKey{"k"}) == "NotFoundError; NotFoundError: x; OK; NotFoundError: no key k");
  CHECK(upshot::Internal("%s|%6s|%s", Streamed{1}, Streamed{2}, dims).message() == "<1>|   <2>|[1, 3, 224]");
}

TEST_CASE("a range of numbers is copied, and prints as any range does") {
  const auto check = [](const auto& range, const std::string& text) {
    CHECK(upshot::format("%v", range) == text);
    CHECK(upshot::format("%v", std::deque(std::begin(range), std::end(range))) == text);
    CHECK(upshot::Aborted("%c%v", 'x', range).detached().message() == "x" + text);
    CHECK(upshot::Aborted("%s %.4s|%40d", "a", range, range).message() ==
          upshot::format("a %.4s|%40s", text, text));
  };
  check(std::vector<long>{}, "[]");
  check(std::array<std::int8_t, 2>{-128, 7}, "[-128, 7]");
  check(std::vector<std::uint16_t>{65535}, "[65535]");
  check(std::vector<std::int64_t>{INT64_MIN, 3}, "[-9223372036854775808, 3]");
  check(std::array{0.1F, -2.5F}, "[0.1, -2.5]");
  check(std::array{true, false}, "[true, false]");
  const double reals[] = {0.1, 1e300};
  check(reals, "[0.1, 1e+300]");

  std::vector<int> dims = {1, 3};
  const upshot::Status error = upshot::Aborted("%v %v", std::span(dims), upshot::safe(dims));
  dims.assign(1'000'000, 7);
  CHECK(error.redacted().message() == "<redacted> [1, 3]");
  const std::string cut = upshot::Aborted("%v", dims).message();
  CHECK((cut == upshot::format("%v", std::deque(dims.begin(), dims.end()))));
  CHECK((cut.size() == 1 << 20 && cut.ends_with("... [cut]")));
}

TEST_CASE("optionals, pairs and maps print as their parts do") {
  using Dims = std::map<std::string, std::optional<int>>;
  CHECK(upshot::format("%v %v %v", std::optional(7), std::optional<Streamed>(), std::nullopt) ==
        "7 nullopt nullopt");
  CHECK(upshot::format("%v %v", std::optional('a'), std::optional<char>()) == "a nullopt");
  CHECK(upshot::Aborted("%v %v", std::pair(1, "a"), Dims{{"batch", 8}, {"length", {}}}).message() ==
        "(1, a) {batch: 8, length: nullopt}");
  CHECK(upshot::format("%v", std::vector{std::pair(1.5, true)}) == "[(1.5, true)]");
}

TEST_CASE("a class that converts to a number prints as that number, unless it has an operator of its own") {
  struct Half {
    operator float() const { return 0.1F; }
  };
  struct Many : Half {
    operator int() const { return 0; }
  };
  struct Wide {
    operator long double() const { return 2.5L; }
  };
  struct Derived : Streamed, Half {};
  CHECK(upshot::Aborted("%v %.2f %v %v %v", Half{}, Half{}, Many{}, Wide{}, Derived{{1}, {}}).message() ==
        "0.1 0.10 0.1 2.5 <1>");
  CHECK(upshot::format("%#x %v %v", std::atomic<int>(255), std::atomic<bool>(true),
                       std::vector<bool>{false}) == "0xff true [false]");
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
  __extension__ const _Float16 half = static_cast<_Float16>(1.5);
  CHECK(upshot::format("%v %.2f", half, half) == "1.5 1.50");
#endif
}

TEST_CASE("braces are text where no argument is left over") {
  CHECK(upshot::format("{} %d {0}", 1) == "{} 1 {0}");
  CHECK(upshot::NotFound("{}").message() == "{}");
}

TEST_CASE("run-time text is never read as a format") {
  const std::string text("100%s %n\0!", 10);
  char buffer[16] = "%d%d";
  const char* const pointer = "%s";
  CHECK(upshot::format(text) == text);
  CHECK(upshot::NotFound(text).message() == text);
  CHECK(upshot::NotFound(std::string_view(text)).context(pointer).context(buffer).message() ==
        "%d%d: %s: " + text);
  CHECK(upshot::NotFound(static_cast<const char*>(nullptr)).message() == "(null)");
  CHECK(upshot::NotFound("100%%").message() == "100%");
}

TEST_CASE("text that need not be terminated is never measured") {
  const auto block = std::make_unique<char[]>(3);
  char* const abc = block.get();
  std::copy_n("abc", 3, abc);
  const char array[2] = {'x', 'y'};
  const std::string address = upshot::format("%p", static_cast<void*>(abc));
  CHECK(upshot::format("%.*s %.3s %p %s", 2, abc, abc, abc, array) == "ab abc " + address + " xy");
  const upshot::Status error =
      upshot::Internal("%.*s %.3s %p %s", 2, abc, abc, abc, array).context("%1$p %1$.1s", abc);
  const upshot::Status bytes = upshot::Internal("%v %s", reinterpret_cast<unsigned char*>(abc), array);
  std::fill_n(abc, 3, '?');
  CHECK(error.message() == address + " a: ab abc " + address + " xy");
  CHECK(bytes.message() == address + " xy");
}

TEST_CASE("a message outlives the strings that it was made from") {
  for (const std::size_t size : {0UL, 1UL, 50UL, 52UL, 53UL, 200UL, 5000UL}) {
    auto text = std::make_unique<std::string>(size, 'x');
    const upshot::Status error = upshot::Internal("%s|%d|%s", *text, 1, text->c_str()).context(*text);
    text->assign(size, '?');
    text.reset();
    const std::string xs(size, 'x');
    CHECK(error.message() == std::string(xs).append(": ").append(xs).append("|1|").append(xs));
  }
}

TEST_CASE("a printer that throws does not stop the message") {
  CHECK(upshot::Internal("a %s b", Throws{}).message() == "a (printing threw) b");
}

TEST_CASE("a message is cut at 1 MiB, between characters, with a mark") {
  const std::string whole(kMiB, 'x');
  CHECK((upshot::Internal(whole).message() == whole));
  for (const char* lead : {"", "a", "ab"}) {
    std::string text = lead;
    while (text.size() < 2 * kMiB) text += "€";
    for (const std::string& cut : {upshot::format(text), upshot::Internal("%s", text).message(),
                                   upshot::Internal("%s", text.c_str()).message()}) {
      CHECK(cut.size() <= kMiB);
      CHECK(cut.size() >= kMiB - 2);
      CHECK(cut.ends_with("€... [cut]"));
    }
  }
  CHECK((upshot::format("%2000000000d", 1) == std::string(kMiB - 9, ' ') + "... [cut]"));
  CHECK((upshot::format("%*s%.*f", INT32_MIN, "a", INT32_MAX, 1.0) ==
         "a" + std::string(kMiB - 10, ' ') + "... [cut]"));
  const std::string zeros = upshot::format("%s", std::vector<int>(kMiB));
  CHECK((zeros.size() == kMiB && zeros.starts_with("[0, 0, ") && zeros.ends_with("... [cut]")));
}

TEST_CASE("contexts are cut before the error's own text") {
  const std::string message =
      upshot::NotFound("no tensor x").context(std::string(2 * kMiB, 'c')).context("outer").message();
  CHECK(message.size() == kMiB);
  CHECK(message.starts_with("outer: ccc"));
  CHECK(message.ends_with("ccc... [cut]: no tensor x"));
}

TEST_CASE("a bare %s of a C string stops at its NUL, or at the end of its array") {
  const char* const pointer = "ab\0c";
  const char* const null = nullptr;
  const char full[2] = {'d', 'e'};
  CHECK(upshot::format("%s|%s|%s|%s", pointer, null, full, L"wide") == "ab|(null)|de|wide");
}
