#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Status;

namespace {

Status pass(const Status& status) {
  UPSHOT_RETURN_IF_ERROR(status);
  return upshot::Ok();
}

}  // namespace

TEST_CASE("join keeps every failure, under the code that they share") {
  const Status a = NotReady{};
  const Status b = upshot::Unavailable("b");
  const Status c = Status(NoSuchKey{"c"}).context("reading");
  CHECK(upshot::join().ok());
  CHECK(upshot::join(upshot::Ok(), upshot::Result<int>(1), std::vector<Status>(2)).ok());
  CHECK(upshot::join(upshot::Ok(), a).origin().line() == a.origin().line());
  CHECK(upshot::join(a, b).to_string() == "UnavailableError: not ready; b");

  const Status all =
      upshot::join(pass(upshot::join(a, b)), std::vector{Status(), c}, WrongByteCount{1, 2}).context("batch");
  CHECK(all.to_string() == "Error: batch: not ready; b; reading: no key c; got 1 bytes, need 2");
  CHECK(all.errors() == std::vector<Status>{a, b, c, WrongByteCount{1, 2}});
  CHECK(all.is<NotReady>());
  CHECK(all.as<NoSuchKey>()->key == "c");
  CHECK(upshot::join(all, b).errors() == std::vector{all, b});
  CHECK(a.errors() == std::vector{a});
}

TEST_CASE("a Fatal part makes the join Fatal, however it is joined") {
  const Status fatal = upshot::Fatal("the device is lost");
  const Status other = upshot::Cancelled("a sibling");
  CHECK(upshot::join(fatal, other).code() == Code::Fatal);
  CHECK(upshot::join(other, other, fatal.context("c")).code() == Code::Fatal);
  CHECK(upshot::join(upshot::join(other, fatal).context("c"), NotReady{}).code() == Code::Fatal);
  CHECK(upshot::Internal("a").caused_by(other).caused_by(fatal).cause().code() == Code::Fatal);
  CHECK(upshot::join(other.caused_by(fatal), NotReady{}).code() == Code::Unknown);
}

TEST_CASE("a Fatal join is never thrown as one request's failure") {
  const Status batch = upshot::join(upshot::Fatal("lost"), upshot::Cancelled("c")).attach(upshot::Request{7});
  const auto caught_as = [&] {
    try {
      upshot::throw_error(batch);
    } catch (const upshot::RequestException&) {
      return "request";
    } catch (const upshot::FatalException&) {
      return "fatal";
    }
  };
  CHECK(caught_as() == std::string("fatal"));
}

TEST_CASE("a stored join keeps the code that it was stored with") {
  const upshot::PortableError stored{
      .code = Code::Unknown,
      .message = "a; b",
      .joined = {{.code = Code::Fatal, .message = "a"}, {.code = Code::Cancelled, .message = "b"}}};
  const Status error = upshot::from_portable(stored);
  CHECK(error.to_string() == "Error: a; b");
  CHECK(upshot::to_portable(error.detached()) == stored);
}

TEST_CASE("a new error does not inherit the Request of a member of its cause") {
  const Status batch = upshot::join(upshot::Aborted("a").attach(upshot::Request{7}), upshot::Aborted("b"));
  CHECK_FALSE(upshot::Internal("c").caused_by(batch).is<upshot::Request>());
  CHECK(upshot::Internal("c").caused_by(batch.attach(upshot::Request{8})).as<upshot::Request>()->id == 8);
}

TEST_CASE("a member's errno speaks for a join only if every member has it") {
  const Status missing = upshot::from_errno(ENOENT, "a");
  const auto number = [](const Status& error) { return upshot::to_error_code(error); };
  CHECK(number(upshot::join(missing, upshot::from_errno(ENOENT, "b"))) ==
        std::errc::no_such_file_or_directory);
  CHECK(number(upshot::join(missing, upshot::NotFound("b"))).category().name() == std::string("upshot"));
  CHECK(number(upshot::join(missing, upshot::from_errno(ENXIO, "b"))).category().name() ==
        std::string("upshot"));
  CHECK(upshot::from_error_code(number(upshot::join(missing, upshot::Fatal("b")))).code() == Code::Fatal);
}
