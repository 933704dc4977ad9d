// Typed errors that are easy to take for each other. With SECOND_EDITION some of them are other types under
// the same names. Where it can, a pair has one spec and one layout, so that only one thing tells it apart.
#include <upshot/interop/portable.h>

#include <cstdio>
#include <string>

constexpr upshot::ErrorSpec kNumber{.format = "%d"};
constexpr upshot::ErrorSpec kPair{.format = "%v %v"};

constexpr upshot::ErrorSpec named(const char* reason, const char* format, const char* fields) {
  return {.format = format, .domain = "acme.com", .reason = reason, .fields = fields};
}

#define NUMBER_ERROR(name)                             \
  struct name {                                        \
    int number = 1;                                    \
    static constexpr upshot::ErrorSpec spec = kNumber; \
  }

namespace acme {

// The same in both editions.

struct Shared {
  std::string text = "text";
  char byte = '\xe9';
  static constexpr upshot::ErrorSpec spec{.format = "%s %c"};
};

struct BadByte {
  char byte = '\xe9';
  static constexpr upshot::ErrorSpec spec = named("BAD_BYTE", "%c", "byte");
};

template <class...>
NUMBER_ERROR(Rejected);
template <upshot::Code, class>
NUMBER_ERROR(AfterEnum);
template <auto>
NUMBER_ERROR(Tag);

// Different in each.

#ifndef SECOND_EDITION
inline namespace v1 {
NUMBER_ERROR(Versioned);
}

struct Retyped {
  int a = 1;
  float b = 2;
  static constexpr upshot::ErrorSpec spec = kPair;
};

using Coordinate = int;

struct Reordered {
  int provided = 3;
  int required = 64;
  static constexpr upshot::ErrorSpec spec = named("REORDERED", "%d of %d", "provided, required");
};

struct Grown {
  int line = 7;
  static constexpr upshot::ErrorSpec spec = named("GROWN", "line %d", "line");
};
#else
inline namespace v2 {
NUMBER_ERROR(Versioned);
}

struct Retyped {
  float a = 1;
  int b = 2;
  static constexpr upshot::ErrorSpec spec = kPair;
};

using Coordinate = float;

struct Reordered {
  int required = 64;
  int provided = 3;
  static constexpr upshot::ErrorSpec spec = named("REORDERED", "%2$d of %1$d", "required, provided");
};

struct Grown {
  std::string file = "a.txt";
  int line = 8;
  static constexpr upshot::ErrorSpec spec = named("GROWN", "%s line %d", "file, line");
};
#endif

struct Point {
  Coordinate x = 1;
  friend bool operator==(Point, Point) { return true; }
};

struct RetypedInside {
  Point point;
  static constexpr upshot::ErrorSpec spec{};
  std::string describe() const { return upshot::format("%v", point.x); }
};

}  // namespace acme

struct ParseError {
#ifndef SECOND_EDITION
  std::string token = "x";
  static constexpr upshot::ErrorSpec spec{.format = "bad token %s"};
#else
  long line = 3;
  long column = 4;
  static constexpr upshot::ErrorSpec spec{.format = "at %d:%d"};
#endif
};

struct Case {
  const char* name;
  upshot::Status (*make)();
  upshot::Status (*read)(const upshot::Status&);  // The error made anew from what was found, or OK.
};

namespace {

NUMBER_ERROR(Private);

template <class E>
upshot::Status make() {
  return E{};
}

template <class E>
upshot::Status read(const upshot::Status& error) {
  const auto found = error.as<E>();
  return found ? upshot::Status(*found) : upshot::Status();
}

template <class E>
constexpr Case case_of(const char* name) {
  return {name, make<E>, read<E>};
}

upshot::Status make_portable() { return upshot::from_portable(upshot::to_portable(acme::BadByte{})); }

}  // namespace

Case load_rows() {
  struct Row;
  return case_of<acme::Rejected<Row>>("local to load_rows");
}

Case save_rows() {
  struct Row;
  return case_of<acme::Rejected<Row>>("local to save_rows");
}

// In a mangled name, the digits before these local types are not the length of an identifier.
Case after_enum() {
  struct Row;
  return case_of<acme::AfterEnum<upshot::Code::NotFound, Row>>("local after an enum");
}

Case after_array() {
  struct Row;
  return case_of<acme::Rejected<char[10], Row>>("local after an array");
}

#pragma GCC visibility push(default)
extern "C" {

extern const Case all_cases[] = {
    case_of<acme::Shared>("Shared"),
    case_of<acme::BadByte>("BadByte"),
    {"portable BadByte", make_portable, nullptr},
    case_of<Private>("Private"),
    case_of<acme::Rejected<Private>>("Rejected<Private>"),
    load_rows(),
    save_rows(),
    after_enum(),
    after_array(),
    case_of<acme::AfterEnum<upshot::Code::NotFound, int>>("AfterEnum"),
    case_of<acme::Tag<1>>("Tag<1>"),
    case_of<acme::Tag<1U>>("Tag<1U>"),
    case_of<acme::Tag<1L>>("Tag<1L>"),
    case_of<acme::Versioned>("Versioned"),
    case_of<acme::Retyped>("Retyped"),
    case_of<acme::RetypedInside>("RetypedInside"),
    case_of<acme::Reordered>("Reordered"),
    case_of<acme::Grown>("Grown"),
    case_of<ParseError>("ParseError"),
    {},
};

// Prints "made|read|message" for each error of a plugin, and each type of this one that it is taken for.
void read_all(const Case* theirs) {
  for (const Case* made = theirs; made->name != nullptr; ++made) {
    for (const Case& own : all_cases) {
      const upshot::Status found = own.read != nullptr ? own.read(made->make()) : upshot::Status();
      if (!found.ok()) std::printf("%s|%s|%s\n", made->name, own.name, found.message().c_str());
    }
  }
}
}
#pragma GCC visibility pop
