#include "upshot/code.h"

#include "support.h"

using upshot::Code;

static_assert(upshot::error_name(Code::NotFound) == "NotFoundError");
static_assert(upshot::error_name(Code::Ok) == "OK");
static_assert(upshot::error_name(Code::Legacy) == "Error");
static_assert(upshot::error_name(static_cast<Code>(20)) == "UndefinedError");
static_assert(upshot::error_name(static_cast<Code>(-1)) == "UndefinedError");

TEST_CASE("each code has its number, name, factory and HTTP status") {
  struct Row {
    upshot::Status made;
    const char* name;
    const char* shouted;
    int http;
  };
  const Row rows[] = {
      {upshot::Cancelled("m"), "Cancelled", "CANCELLED", 499},
      {upshot::Unknown("m"), "Unknown", "UNKNOWN", 500},
      {upshot::InvalidArgument("m"), "InvalidArgument", "INVALID_ARGUMENT", 400},
      {upshot::ExecutionTimeout("m"), "ExecutionTimeout", "EXECUTION_TIMEOUT", 504},
      {upshot::NotFound("m"), "NotFound", "NOT_FOUND", 404},
      {upshot::AlreadyExists("m"), "AlreadyExists", "ALREADY_EXISTS", 409},
      {upshot::PermissionDenied("m"), "PermissionDenied", "PERMISSION_DENIED", 403},
      {upshot::ResourceExhausted("m"), "ResourceExhausted", "RESOURCE_EXHAUSTED", 429},
      {upshot::PreconditionNotMet("m"), "PreconditionNotMet", "PRECONDITION_NOT_MET", 400},
      {upshot::Aborted("m"), "Aborted", "ABORTED", 409},
      {upshot::OutOfRange("m"), "OutOfRange", "OUT_OF_RANGE", 400},
      {upshot::Unimplemented("m"), "Unimplemented", "UNIMPLEMENTED", 501},
      {upshot::Internal("m"), "Internal", "INTERNAL", 500},
      {upshot::Unavailable("m"), "Unavailable", "UNAVAILABLE", 503},
      {upshot::DataLoss("m"), "DataLoss", "DATA_LOSS", 500},
      {upshot::Unauthenticated("m"), "Unauthenticated", "UNAUTHENTICATED", 401},
      {upshot::Fatal("m"), "Fatal", "FATAL", 500},
      {upshot::External("m"), "External", "EXTERNAL", 500},
      {upshot::InvalidType("m"), "InvalidType", "INVALID_TYPE", 400},
  };
  int number = 0;
  for (const Row& row : rows) {
    const Code code = row.made.code();
    const std::string name = row.name;
    CHECK(upshot::code_from_int(++number) == code);
    CHECK(upshot::error_name(code) == (code == Code::Unknown ? "Error" : name + "Error"));
    CHECK(upshot::code_from_name(name) == code);
    CHECK(upshot::code_from_name(name + "Error") == code);
    CHECK(upshot::code_from_name(row.shouted) == code);
    CHECK(upshot::http_status(code) == row.http);
  }
}

TEST_CASE("aliases have factories and names") {
  CHECK(upshot::Legacy("m").code() == Code::Unknown);
  CHECK(upshot::DeadlineExceeded("m").code() == Code::ExecutionTimeout);
  CHECK(upshot::FailedPrecondition("m").code() == Code::PreconditionNotMet);
  CHECK(upshot::code_from_name("DEADLINE_EXCEEDED") == Code::ExecutionTimeout);
  CHECK(upshot::code_from_name("FailedPreconditionError") == Code::PreconditionNotMet);
  CHECK(upshot::code_from_name("Legacy") == Code::Unknown);
  CHECK(upshot::code_from_name("Error") == Code::Unknown);
  CHECK(upshot::code_from_name("OK") == Code::Ok);
}

TEST_CASE("other numbers and names are no code") {
  for (const long long number : {-1LL, 20LL, 261LL, (1LL << 32) + 5})
    CHECK_FALSE(upshot::code_from_int(number));
  for (const char* name : {"", "notfound", "NOTFOUND", "NOT_FOUND_", "NotFoundErrors", "UndefinedError"}) {
    CHECK_FALSE(upshot::code_from_name(name));
  }
}
