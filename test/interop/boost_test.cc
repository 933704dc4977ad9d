#include "upshot/interop/boost.h"

#include <boost/asio/error.hpp>
#include <boost/throw_exception.hpp>

#include "support.h"
#include "upshot/exception.h"

namespace {

using boost::system::error_code;
using upshot::Code;
using upshot::Status;

error_code passed_on(const auto& operand) {
  UPSHOT_RETURN_IF_ERROR(operand) << "passing on";
  return {};
}

}  // namespace

TEST_CASE("Boost's codes follow the errno table") {
  const int line = __LINE__ + 1;
  const Status cancelled = upshot::from_error_code(error_code(boost::asio::error::operation_aborted));
  CHECK(cancelled.to_string() == "CancelledError: Operation canceled");
  CHECK(cancelled.origin().line() == line);
  CHECK(upshot::to_status(error_code(boost::asio::error::timed_out)).code() == Code::ExecutionTimeout);
  CHECK(upshot::to_status(error_code(boost::asio::error::eof)).to_string() == "Error: End of file");
  CHECK(upshot::from_error_code(error_code()).ok());
}

TEST_CASE("a Boost code that is returned through a macro equals the original") {
  for (const error_code& code : {error_code(), error_code(boost::asio::error::connection_refused),
                                 make_error_code(boost::system::errc::no_such_file_or_directory)}) {
    CHECK(passed_on(code) == code);
  }
  const error_code end = boost::asio::error::eof;
  CHECK(passed_on(end) == end);
  CHECK(passed_on(upshot::to_status(end).detached()).value() == end.value());
  CHECK(passed_on(upshot::ExecutionTimeout("late")) == boost::system::errc::timed_out);
}

TEST_CASE("an error with no number travels in a Boost code as its Code") {
  const error_code code = passed_on(upshot::Fatal("f"));
  CHECK(code.message() == "FatalError");
  CHECK(code == passed_on(upshot::Fatal("g")));
  CHECK(upshot::from_error_code(code).code() == Code::Fatal);
}

TEST_CASE("boost_errors reads a system_error") {
  const auto fail = [] { throw boost::system::system_error(boost::asio::error::operation_aborted, "read"); };
  const Status error = upshot::catching(fail, upshot::boost_errors);
  CHECK(error.code() == Code::Cancelled);
  CHECK(error.message().starts_with("boost::system::system_error: read: Operation canceled"));
  CHECK(passed_on(error) == boost::asio::error::operation_aborted);
  CHECK_THROWS_AS(upshot::rethrow_original(error), boost::system::system_error);
}

TEST_CASE("the wrapper that Boost throws is no part of a fingerprint") {
  const upshot::Status wrapped = upshot::catching([] { boost::throw_exception(std::out_of_range("far")); });
  CHECK(wrapped.message() == "boost::wrapexcept<std::out_of_range>: far");
  CHECK(wrapped.with_origin({"model.cc", 12, "f"}).fingerprint() == 0x731ca3c4c222eff8);
}
