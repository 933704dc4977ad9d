// The names, HTTP status and gRPC code of each Code. code.h includes this at its end. The codes are also
// listed in code.h, status.h, status_members.h, exception.h, interop/c.h, lib/interop/exception.cc and
// tools/gdb/upshot_record.py.
#pragma once

namespace upshot {
namespace internal::v2 {

struct CodeFacts {
  const char* name;
  const char* wire_name;  // As google.rpc.Code spells it.
  int http_status;
  Code canonical;  // The code that gRPC and Abseil see.
};

inline constexpr int kCodeCount = 20;

// Indexed by the number of the code.
UPSHOT_INTERNAL_HIDDEN inline constexpr CodeFacts kCodes[kCodeCount] = {
    {"OK", "OK", 200, Code::Ok},
    {"CancelledError", "CANCELLED", 499, Code::Cancelled},
    {"Error", "UNKNOWN", 500, Code::Unknown},
    {"InvalidArgumentError", "INVALID_ARGUMENT", 400, Code::InvalidArgument},
    {"ExecutionTimeoutError", "DEADLINE_EXCEEDED", 504, Code::ExecutionTimeout},
    {"NotFoundError", "NOT_FOUND", 404, Code::NotFound},
    {"AlreadyExistsError", "ALREADY_EXISTS", 409, Code::AlreadyExists},
    {"PermissionDeniedError", "PERMISSION_DENIED", 403, Code::PermissionDenied},
    {"ResourceExhaustedError", "RESOURCE_EXHAUSTED", 429, Code::ResourceExhausted},
    {"PreconditionNotMetError", "FAILED_PRECONDITION", 400, Code::PreconditionNotMet},
    {"AbortedError", "ABORTED", 409, Code::Aborted},
    {"OutOfRangeError", "OUT_OF_RANGE", 400, Code::OutOfRange},
    {"UnimplementedError", "UNIMPLEMENTED", 501, Code::Unimplemented},
    {"InternalError", "INTERNAL", 500, Code::Internal},
    {"UnavailableError", "UNAVAILABLE", 503, Code::Unavailable},
    {"DataLossError", "DATA_LOSS", 500, Code::DataLoss},
    {"UnauthenticatedError", "UNAUTHENTICATED", 401, Code::Unauthenticated},
    {"FatalError", "FATAL", 500, Code::Internal},
    {"ExternalError", "EXTERNAL", 500, Code::Internal},
    {"InvalidTypeError", "INVALID_TYPE", 400, Code::InvalidArgument},
};

constexpr bool is_code(Code code) noexcept { return code >= Code::Ok && code <= Code::InvalidType; }

constexpr CodeFacts facts(Code code) noexcept {
  return is_code(code) ? kCodes[static_cast<int>(code)] : CodeFacts{"UndefinedError", "UNKNOWN", 500, code};
}

constexpr Code canonical(Code code) noexcept { return facts(code).canonical; }

// The code that an error really gets when it is made with `code`. The result is never Ok.
constexpr Code failure_code(Code code) noexcept {
  if (code == Code::Ok) return Code::Internal;
  return is_code(code) ? code : Code::Unknown;
}

}  // namespace internal::v2

constexpr std::string_view error_name(Code code) noexcept { return internal::facts(code).name; }

constexpr int http_status(Code code) noexcept { return internal::facts(code).http_status; }

constexpr std::optional<Code> code_from_int(long long number) noexcept {
  if (number < 0 || number >= internal::kCodeCount) return std::nullopt;
  return static_cast<Code>(number);
}

}  // namespace upshot
