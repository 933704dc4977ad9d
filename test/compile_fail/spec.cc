#include <upshot/upshot.h>

struct NoEquality {};

#ifdef TOO_FEW_FIELDS  // Bad | more conversions than the struct has fields
struct Bad {
  int a;
  static constexpr upshot::ErrorSpec spec{.format = "%d %d"};
};
#define DEFINED
#endif
#ifdef INTO_A_STATUS  // Bad | more conversions than the struct has fields
struct Bad {
  static constexpr upshot::ErrorSpec spec{.format = "%d"};
};
upshot::Status status = Bad{};
#endif
#ifdef TOO_MANY_FIELDS  // Bad | fewer conversions than the struct has fields
struct Bad {
  int a, b;
  static constexpr upshot::ErrorSpec spec{.format = "%d"};
};
#define DEFINED
#endif
#ifdef MALFORMED  // Bad | malformed conversion
struct Bad {
  int a;
  static constexpr upshot::ErrorSpec spec{.format = "%y"};
};
#define DEFINED
#endif
#ifdef NO_MESSAGE  // Bad | needs spec.format or describe
struct Bad {
  int a;
  static constexpr upshot::ErrorSpec spec{};
};
#define DEFINED
#endif
#ifdef CODE_OK  // Bad | not Ok
struct Bad {
  int a;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Ok, .format = "%d"};
};
#define DEFINED
#endif
#ifdef PAST_THE_LIMIT  // Bad | at most 16 fields
struct Bad {
  int a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q;
  static constexpr upshot::ErrorSpec spec{.format = "%1$d"};
};
#define DEFINED
#endif
#ifdef C_ARRAY  // Bad | may not be a C array
struct Bad {
  int a[3];
  static constexpr upshot::ErrorSpec spec{.format = "%d"};
};
#define DEFINED
#endif
#ifdef STRING_VIEW  // Bad | must own its fields
struct Bad {
  std::string_view a;
  static constexpr upshot::ErrorSpec spec{.format = "%s"};
};
#define DEFINED
#endif
#ifdef NESTED_POINTER  // Bad | must own its fields
struct Bad {
  std::vector<const char*> a;
  static constexpr upshot::ErrorSpec spec{.format = "%s"};
};
#define DEFINED
#endif
#ifdef VIEW_IN_A_PAIR  // Bad | must own its fields
struct Bad {
  int a;
  std::pair<int, std::string_view> b;
  static constexpr upshot::ErrorSpec spec{.format = "%1$d"};
};
#define DEFINED
#endif
#ifdef VIEW_IN_A_STRUCT  // Bad | must own its fields
struct Token {
  int line;
  std::optional<std::string_view> text;
  bool operator==(const Token&) const = default;
};
struct Phrase {
  std::vector<Token> tokens;
  bool operator==(const Phrase&) const = default;
};
struct Bad {
  Phrase a;
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const;
};
#define DEFINED
#endif
#ifdef REFERENCE  // Bad | reference fields
struct Bad {
  const std::string& a;
  static constexpr upshot::ErrorSpec spec{.format = "%s"};
};
#define DEFINED
#endif
#ifdef NO_EQUALITY  // Bad | needs operator==
struct Bad {
  int a;
  NoEquality b;
  static constexpr upshot::ErrorSpec spec{.format = "%1$d"};
};
#define DEFINED
#endif
#ifdef NAMES_MISCOUNTED  // Bad | one distinct name for each field
struct Bad {
  int a, b;
  static constexpr upshot::ErrorSpec spec{.format = "%d %d", .domain = "d", .reason = "BAD", .fields = "a"};
};
#define DEFINED
#endif
#ifdef REASON_MISSPELT  // Bad | UPPER_SNAKE_CASE
struct Bad {
  int a;
  static constexpr upshot::ErrorSpec spec{.format = "%d", .domain = "d", .reason = "bad", .fields = "a"};
};
#define DEFINED
#endif
#ifdef CANNOT_CROSS  // Bad | numbers, bools, enums
struct Bad {
  std::vector<std::vector<int>> a;
  static constexpr upshot::ErrorSpec spec{.format = "%d", .domain = "d", .reason = "BAD", .fields = "a"};
};
#define DEFINED
#endif
#ifdef WIDE_C_STRING  // Bad | must own its fields
struct Bad {
  const wchar_t* a;
  static constexpr upshot::ErrorSpec spec{.format = "%s"};
};
#define DEFINED
#endif

#if defined(DEFINED)
upshot::Result<int> convert(const Bad& bad) { return bad; }
#endif
