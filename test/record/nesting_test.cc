// A typed error may have a Status in a field, and so hold others to any depth.
#include "small_stack.h"
#include "support.h"

using upshot::Status;

namespace {

struct Retried {
  Status last;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "retried: %s"};
};

struct Twins {
  std::vector<Status> sides;
  static constexpr upshot::ErrorSpec spec{.format = "%s"};
};

Status retried(int times, const char* bottom = "down") {
  Status error = upshot::Unavailable("%s", bottom);
  for (int i = 0; i < times; ++i) error = Retried{error};
  return error;
}

Status doubled(int times, const char* bottom = "down") {
  Status error = upshot::Unavailable("%s", bottom);
  for (int i = 0; i < times; ++i) error = Twins{{error, error}};
  return error;
}

}  // namespace

TEST_CASE("errors in fields print 100 deep, and then a mark") {
  std::string prefix;
  for (int i = 0; i < 100; ++i) prefix += "retried: UnavailableError: ";
  CHECK(retried(100).message() == prefix + "down");
  CHECK(retried(101).message() == prefix + "... [cut]");
}

TEST_CASE("errors in fields are read, compared and destroyed at any depth", "[threads]") {
  on_a_small_stack([] {
    const Status error = retried(20'000);
    CHECK(error.message().ends_with("retried: UnavailableError: ... [cut]"));
    CHECK(error.detached().message() == error.message());
    CHECK(error.redacted().message() == "retried: <redacted>");
    CHECK((retried(3000) == retried(3000)));
    CHECK((retried(3000) != retried(3000, "up")));
    CHECK(std::hash<Status>{}(error) == std::hash<Status>{}(retried(20'000)));
  });
}

TEST_CASE("an error that is in two fields of each next one costs no more than its limit") {
#ifdef SANITIZED
  CHECK((doubled(10) == doubled(10)));  // The other builds reach the limit, at a tenth of the cost.
#else
  CHECK(doubled(80).message().ends_with("... [cut]"));
  CHECK((doubled(30) == doubled(30)));
#endif
}

namespace {

struct Wrapped {
  Status inner;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Aborted};
  std::string describe() const { return "w" + inner.message(); }
};

}  // namespace

TEST_CASE("a message does not depend on which of the errors inside it were read before") {
  std::vector<Status> levels = {upshot::Aborted("!")};
  for (int i = 0; i < 150; ++i) levels.emplace_back(Wrapped{levels.back()});
  CHECK(levels[80].message() == std::string(80, 'w') + "!");
  CHECK(levels[150].message() == std::string(100, 'w') + "... [cut]");
  CHECK(levels[60].message() == std::string(60, 'w') + "!");
}
