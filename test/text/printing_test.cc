// How enums, paths, wide text, times and types with format_as() print.
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "support.h"

namespace printing {

enum class Dtype : std::int8_t { F32, F16, Half = F16, I8 = 3, Last = 63, Beyond = 64, Unset = -1 };
enum Plain { kZero, kOne };
enum class Declared : int;
enum class Switch : bool { Off, On };

template <class A, class B>
struct Table {
  enum class Kind : char { Rows, Columns = ',' };
};

enum class Streamed { A };
inline std::ostream& operator<<(std::ostream& out, Streamed) { return out << "streamed"; }

enum class Colour { Red };
inline std::string format_as(Colour) { return "a colour whose name is too long for a small string"; }

struct Metres {
  double value;
};
inline double format_as(Metres length) { return length.value; }

struct Both {};
inline int format_as(Both) { return 1; }
inline std::ostream& operator<<(std::ostream& out, Both) { return out << "by its operator"; }

struct Shape {
  int rows;
  explicit operator bool() const { return rows != 0; }
};
inline std::vector<int> format_as(const Shape& shape) { return {shape.rows, 3}; }

struct WrongDtype {
  Dtype given;
  Dtype wanted;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::InvalidType,
                                          .format = "the dtype is %s, not %d",
                                          .domain = "acme.com",
                                          .reason = "WRONG_DTYPE",
                                          .fields = "given, wanted"};
};

struct Local {
  friend std::string operator>(Local, Local) {
    enum class Inside { First, Second };
    return upshot::format("%v", Inside::Second);
  }
};

template <class T>
std::string text(const T& value) {
  std::string printed = upshot::format("%v", value);
  CHECK(upshot::Internal("%s", value).message() == printed);
  CHECK(upshot::Internal("%v", value).detached().message() == printed);
  return printed;
}

TEST_CASE("a scoped enum prints its name, and else its number") {
  CHECK(text(Dtype::F32) == "F32");
  CHECK(text(Dtype::Half) == "F16");
  CHECK(text(Dtype{2}) == "2");
  CHECK(text(Dtype::Last) == "Last");
  CHECK(text(Dtype::Beyond) == "64");
  CHECK(text(Dtype::Unset) == "-1");
  CHECK(text(Declared{1}) == "1");
  CHECK(text(Switch::On) == "On");
  CHECK(text(kOne) == "1");
  CHECK(text(std::byte{7}) == "7");
  CHECK(text(Streamed::A) == "streamed");
  CHECK(text(std::vector{Dtype::I8, Dtype::F32}) == "[I8, F32]");
  CHECK(text(std::optional(Dtype::I8)) == "I8");
  CHECK(upshot::format("%-5s|%.1s|%4v", Dtype::I8, Dtype::F16, Dtype::F16) == "I8   |F| F16");
}

TEST_CASE("the name of the enum itself does not disturb those of its values") {
  using Kind = Table<std::map<int, char>, void(int, int)>::Kind;
  CHECK(text(Kind::Columns) == "Columns");
  CHECK(text(Kind{1}) == "1");
  enum class InATest { First, Second };
  CHECK(text(InATest::Second) == "Second");
  const std::string odd = Local{} > Local{};
  CHECK((odd == "Second" || odd == "1"));
}

TEST_CASE("an enum is a number to the conversions for numbers") {
  CHECK(upshot::format("%d %03x %u %*d", Dtype::I8, Dtype::Last, Dtype::F16, Dtype::I8, 7) == "3 03f 1   7");
  CHECK(upshot::Internal("%1$s is %1$d", Dtype::I8).message() == "I8 is 3");
  CHECK(upshot::Status(WrongDtype{Dtype::F16, Dtype::I8}).message() == "the dtype is F16, not 3");
}

TEST_CASE("a check shows the names of enums, and redacted() hides them") {
  const upshot::Status error = [](Dtype dtype) -> upshot::Status {
    UPSHOT_ENSURE_EQ(dtype, Dtype::F32, upshot::InvalidType("%s and %s", dtype, upshot::safe(Dtype::I8)));
    return upshot::Ok();
  }(Dtype::F16);
  CHECK(error.message() == "F16 and I8 (expected dtype == Dtype::F32, but got F16 and F32)");
  CHECK(error.redacted().message().starts_with("<redacted> and I8 ("));
}

TEST_CASE("a type prints as what its format_as() gives") {
  CHECK(text(Colour::Red) == "a colour whose name is too long for a small string");
  CHECK(text(Metres{2.5}) == "2.5");
  CHECK(upshot::format("%.2f", Metres{2.5}) == "2.50");
  CHECK(text(std::vector{Shape{2}}) == "[[2, 3]]");
  CHECK(text(Both{}) == "by its operator");
}

TEST_CASE("a path prints with no quotes") {
  CHECK(text(std::filesystem::path("a b/\"c\".npy")) == "a b/\"c\".npy");
  CHECK(text(std::filesystem::path(u8"caf\u00e9")) == "caf\xc3\xa9");
  CHECK(text(std::vector<std::filesystem::path>{"a", "b"}) == "[a, b]");
}

TEST_CASE("wide and UTF strings print as UTF-8") {
  const std::string utf8 = "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80";
  CHECK(text(std::wstring(L"a\u00e9\u20ac\U0001f600")) == utf8);
  CHECK(text(std::u8string(u8"a\u00e9\u20ac\U0001f600")) == utf8);
  CHECK(text(std::u16string_view(u"a\u00e9\u20ac\U0001f600")) == utf8);
  CHECK(text(U"a\u00e9\u20ac\U0001f600") == utf8);
  CHECK(text(+L"a\u00e9\u20ac\U0001f600") == utf8);
  CHECK(text(+u8"a\u00e9\u20ac\U0001f600") == utf8);
  CHECK(text(std::u16string(u"a\0b", 3)) == std::string("a\0b", 3));
  CHECK(text(std::u16string{0xd83d, u'a', 0xde00}) ==
        "\xef\xbf\xbd"
        "a\xef\xbf\xbd");
  CHECK(text(std::u32string{0x110000}) == "\xef\xbf\xbd");
  CHECK(text(static_cast<const wchar_t*>(nullptr)) == "(null)");
  CHECK(text(std::vector<char16_t>{1, 2}) == "[1, 2]");
  CHECK(upshot::Internal("%lc%c|%d", L'\u00e9', U'\u20ac', u'a').message() == "\xc3\xa9\xe2\x82\xac|97");
}

TEST_CASE("a wide C string is read no further than its conversion needs") {
  const std::vector<char32_t> unterminated = {U'\u00e9', U'\u00e9'};
  CHECK(upshot::Internal("%.4s", unterminated.data()).message() == "\xc3\xa9\xc3\xa9");
  CHECK(upshot::Internal("%p", unterminated.data()).message() ==
        upshot::format("%p", static_cast<const void*>(unterminated.data())));
}

TEST_CASE("a time of the system's or the files' clock prints as UTC") {
  using namespace std::chrono;
  CHECK(text(sys_seconds(1'000'000'000s)) == "2001-09-09T01:46:40Z");
  CHECK(text(system_clock::time_point(86'400s + 250ms)) == "1970-01-02T00:00:00.250Z");
  CHECK(text(sys_time<nanoseconds>(-1ns)) == "1969-12-31T23:59:59.999999999Z");
  CHECK(text(sys_time<duration<double>>(1.5s)) == "1970-01-01T00:00:01.500Z");
  CHECK(text(sys_days(2024y / 2 / 29)) == "2024-02-29T00:00:00Z");
  CHECK(text(sys_days(9999y / 12 / 31) + 86'399s) == "9999-12-31T23:59:59Z");
  CHECK(text(sys_time<nanoseconds>::min()) == "1677-09-21T00:12:43.145224192Z");
  CHECK(text(file_clock::from_sys(sys_seconds(1'000'000'000s) + 7us)) == "2001-09-09T01:46:40.000007Z");
}

TEST_CASE("any other time prints as its time since the epoch") {
  using namespace std::chrono;
  CHECK(text(steady_clock::time_point(1500ns)) == "1500ns");
  CHECK(text(sys_seconds::max()) == "9223372036854775807s");
  CHECK(text(sys_days(10'000y / 1 / 1)) == "2932897d");
  CHECK(text(90min) == "90min");
  CHECK(text(2.5ms) == "2.5ms");
  CHECK(text(duration<int, std::ratio<1, 30>>(4)) == "4[1/30]s");
}

}  // namespace printing
