// With capture on, every way of making an error gives it one stack. stack_trace_test.py checks the frames.
#include "capturing.h"
#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/interop/system.h"

using upshot::Code;
using upshot::Status;

namespace {

Status checked() {
  UPSHOT_ENSURE_EQ(std::string("a"), "b");
  return upshot::Ok();
}

}  // namespace

TEST_CASE("each way of making an error captures one stack") {
  const upshot::PortableError tree{.code = Code::Aborted,
                                   .message = "a; b",
                                   .cause = {{}},
                                   .joined = {{.message = "a"}, {.message = "b"}}};
  const Status part = NotReady{};
  const Capturing capturing;
  const Status errors[] = {
      upshot::NotFound("literal"),
      upshot::NotFound("%s %s", std::vector{1}, std::string(1000, 'x')).context("c"),
      Status(Code::Aborted, std::string("at run time")),
      NoSuchKey{"k"},
      checked(),
      upshot::Result<int>(Status()).status(),
      upshot::join(part, part),
      upshot::from_errno(ENOENT, "opening"),
      upshot::from_error_code(std::make_error_code(std::errc::timed_out)),
      upshot::catching([] { throw 7; }),
      upshot::from_portable(tree),
      upshot::from_portable(tree, Code::Aborted),
      upshot::NotFound("copied").detached().redacted().with_stack_trace(),
  };
  for (const Status& error : errors) {
    CAPTURE(error.report());
    CHECK(has_one_stack(error));
  }
}
