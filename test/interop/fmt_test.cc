#include "upshot/interop/fmt.h"

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <vector>

#include "support.h"

namespace {

const upshot::Status kError = upshot::NotFound("no {} in %s", "x").caused_by(upshot::Fatal("gone"));
const upshot::OneOf<NotReady, NoSuchKey> kSet = NoSuchKey{"k"};

}  // namespace

TEST_CASE("fmt prints codes, statuses and sets as strings") {
  CHECK(fmt::format("{}", kError) == "NotFoundError: no {} in x; caused by FatalError: gone");
  CHECK(fmt::format("{} {}", upshot::Status(), kSet) == "OK NotFoundError: no key k");
  CHECK(fmt::format("{:>14}|{:.3}", upshot::Code::Fatal, kError) == "    FatalError|Not");
  CHECK(fmt::format("{}", fmt::join(std::vector{upshot::Code::Ok, upshot::Code::Unknown}, " ")) ==
        "OK Error");
}

TEST_CASE("fmt prints Results and typed errors") {
  CHECK(fmt::format("{:>3} {}", upshot::Result<int>(80), upshot::Result<void>()) == " 80 OK");
  CHECK(fmt::format("{}", upshot::Result<int, NotReady>(NotReady{})) == "UnavailableError: not ready");
  CHECK(fmt::format("{}", NoSuchKey{"{}"}) == "NotFoundError: no key {}");
}

#ifdef __cpp_lib_format
TEST_CASE("std::format prints them alike") {
  CHECK(std::format("{}", kError) == "NotFoundError: no {} in x; caused by FatalError: gone");
  CHECK(std::format("{} {}", upshot::Status(), kSet) == "OK NotFoundError: no key k");
  CHECK(std::format("{:>14}|{:.3}", upshot::Code::Fatal, kError) == "    FatalError|Not");
}
#endif
