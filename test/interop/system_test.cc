#include "upshot/interop/system.h"

#include <fcntl.h>

#include <filesystem>
#include <future>

#include "allocations.h"
#include "support.h"
#include "upshot/exception.h"
#include "upshot/interop/portable.h"
#include "upshot/testing/catch2.h"

namespace {

using namespace upshot::testing;
using upshot::Code;
using upshot::from_errno;
using upshot::from_error_code;
using upshot::Status;
using upshot::SystemError;
using upshot::to_error_code;

// What a second copy of the library in one program would define.
struct Twin final : std::error_category {
  const char* name() const noexcept override { return "upshot"; }
  std::string message(int) const override { return "twin"; }
};

}  // namespace

TEST_CASE("a failed system call gives its code, text and number") {
  const std::string path = "/no/such/100%s";
  REQUIRE(::open(path.c_str(), O_RDONLY) < 0);
  errno = ENOENT;  // REQUIRE may change it.
  const Status status = UPSHOT_ERRNO("opening %s", path);
  CHECK(status.origin().line() == __LINE__ - 1);
  CHECK(status.to_string() == "NotFoundError: opening /no/such/100%s: No such file or directory");
  CHECK_THAT(status, HasError(SystemError{ENOENT, SystemError::Category::Generic}));
  CHECK(to_error_code(status) == std::errc::no_such_file_or_directory);
  CHECK(from_errno(EACCES, path).message() == "/no/such/100%s: Permission denied");
}

TEST_CASE("UPSHOT_ERRNO reads errno before its arguments") {
  const auto clobber = [] { return errno = EPERM; };
  errno = ENOENT;
  const Status status = UPSHOT_ERRNO("%d", clobber());
  CHECK(status.code() == Code::NotFound);
}

TEST_CASE("errno maps by Abseil's table, and 0 is no success") {
  CHECK(from_errno(EINVAL, "x").code() == Code::InvalidArgument);
  CHECK(from_errno(ETIMEDOUT, "x").code() == Code::ExecutionTimeout);
  CHECK(from_errno(EEXIST, "x").code() == Code::AlreadyExists);
  CHECK(from_errno(ENOSPC, "x").code() == Code::ResourceExhausted);
  CHECK(from_errno(ECONNRESET, "x").code() == Code::Unavailable);
  CHECK(from_errno(99999, "x").code() == Code::Unknown);
  CHECK(from_errno(0, "kept %d", 1) == upshot::Internal("kept 1"));
  CHECK(from_error_code(std::error_code()).ok());
  CHECK(from_error_code({0, std::future_category()}).ok());
  CHECK(!to_error_code(upshot::Ok()));
}

TEST_CASE("every number comes back with its category, also from another process") {
  for (const std::error_category* category : {&std::generic_category(), &std::system_category()}) {
    for (int number = -2; number < 140; ++number) {
      const std::error_code code(number, *category);
      if (number == 0) continue;
      const Status status = from_error_code(code).context("x");
      CHECK(to_error_code(status) == code);
#ifdef __linux__  // Elsewhere, a number that is no errno arrives in another category.
      CHECK(to_error_code(upshot::from_portable(upshot::to_portable(status))) == code);
#endif
    }
  }
}

TEST_CASE("a foreign code passes through with its category, and is never taken for errno") {
  const std::error_code code = std::future_errc::promise_already_satisfied;
  const Status status = from_error_code(code);
  CHECK(status.code() == Code::Unknown);
  CHECK(status.message() == code.message());
  const Status thrown = upshot::catching([&] { throw std::system_error(code); });
  for (const Status& same :
       {status, status.context("c").with_code(Code::Aborted), upshot::join(status, thrown)}) {
    CHECK(to_error_code(same) == code);
  }
  const Status other = from_error_code({code.value(), std::iostream_category()});
  for (const Status& less :
       {status.detached(), upshot::from_portable(upshot::to_portable(status)), upshot::join(status, other)}) {
    CHECK(to_error_code(less).value() == code.value());
    CHECK(std::string(to_error_code(less).category().name()) == "upshot.other");
    CHECK(to_error_code(less) != static_cast<std::errc>(code.value()));
    CHECK(to_error_code(from_error_code(to_error_code(less))) == to_error_code(less));
  }
}

TEST_CASE("a Code equals the portable condition of the same meaning, and no other") {
  const auto code_for = [](Code code) { return to_error_code(Status(code, "x")); };
  CHECK(code_for(Code::ExecutionTimeout) == std::errc::timed_out);
  CHECK(code_for(Code::Cancelled) == std::errc::operation_canceled);
  CHECK(code_for(Code::NotFound).default_error_condition() == std::errc::no_such_file_or_directory);
  CHECK(code_for(Code::Unimplemented) == std::errc::not_supported);
  CHECK(code_for(Code::Unavailable) != std::errc::interrupted);
  int equal = 0;
  for (int number = 1; number < 20; ++number) {
    const auto code = static_cast<Code>(number);
    for (int condition = 1; condition < 150; ++condition) {
      if (code_for(code) != static_cast<std::errc>(condition)) continue;
      ++equal;
      CHECK(from_errno(condition, "x").code() == (code == Code::InvalidType ? Code::InvalidArgument : code));
    }
  }
  CHECK(equal >= 12);
}

TEST_CASE("an error with no number travels as its Code, in a category that is known by name") {
  const Twin twin;
  for (int number = 1; number <= 19; ++number) {
    const auto code = static_cast<Code>(number);
    const std::error_code out = to_error_code(Status(code, "x"));
    CHECK(out.value() == number);
    CHECK(out.category() == to_error_code(upshot::Aborted("y")).category());
    CHECK(out.message() == upshot::error_name(code));
    CHECK(from_error_code(out).code() == code);
    CHECK(from_error_code({number, twin}).code() == code);
  }
  CHECK(from_error_code({77, twin}).code() == Code::Unknown);
  CHECK(to_error_code(upshot::Aborted("x").attach(SystemError{0})).value() == 10);
  CHECK(to_error_code(upshot::Aborted("x").caused_by(from_errno(ENOENT, "y"))).value() == 10);
}

TEST_CASE("std::error_code is an operand and a return type of the macros") {
  const auto size_of = [](const char* path) -> upshot::Result<std::uintmax_t> {
    std::error_code code;
    const std::uintmax_t size = std::filesystem::file_size(path, code);
    UPSHOT_RETURN_IF_ERROR(code);
    return size;
  };
  const auto old_style = [&](const char* path) -> std::error_code {
    UPSHOT_RETURN_IF_ERROR(size_of(path));
    return {};
  };
  CHECK_THAT(size_of("/no/such"), HasCode(Code::NotFound));
  CHECK(std::string_view(size_of("/no/such").error().origin().file()).ends_with("system_test.cc"));
  CHECK(old_style("/no/such") == std::errc::no_such_file_or_directory);
  CHECK(old_style("/proc/self/exe") == std::error_code());
}

TEST_CASE("errno keeps its code when allocations fail", "[allocations]") {
  Status status;
  std::error_code code;
  const int failures = with_each_allocation_failing(
      [&] { code = to_error_code(status = from_errno(ENOENT, "opening %s", "a")); },
      [&] {
        CHECK(status.code() == Code::NotFound);
        CHECK(from_error_code(code).code() == Code::NotFound);
      });
  CHECK(failures > 4);
  CHECK(status.message() == "opening a: No such file or directory");
  CHECK(code == std::errc::no_such_file_or_directory);
}

TEST_CASE("an errno crosses with the number that Linux gives it, and means the same on arrival") {
  const auto arriving = [](const char* value, const char* category) {
    return upshot::from_portable(
        {.code = Code::Unknown,
         .details = {{"upshot", "SYSTEM_ERROR", {{"value", value}, {"category", category}}}}});
  };
  CHECK(*upshot::to_portable(from_errno(ETIMEDOUT, "x")).details.at(0).find("value") == "110");
  CHECK(to_error_code(arriving("110", "0")) == std::errc::timed_out);
  CHECK(to_error_code(arriving("111", "1")) == std::errc::connection_refused);
  for (const int number : {EPERM, EAGAIN, EDEADLK, ENOTEMPTY, ECANCELED, ENOTRECOVERABLE}) {
    const Status back = upshot::from_portable(upshot::to_portable(from_errno(number, "x")));
    CHECK(to_error_code(back) == std::error_code(number, std::generic_category()));
  }
  // Windows' ERROR_ACCESS_DENIED.
  CHECK(to_error_code(arriving("5", "3")).value() == 5);
  CHECK(to_error_code(arriving("5", "3")) != std::errc::io_error);
}
