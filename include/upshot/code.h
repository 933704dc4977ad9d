// The kind of an error, which callers branch on.
#pragma once

#include <iosfwd>
#include <optional>
#include <string_view>

#include "upshot/internal/attributes.h"

namespace upshot {

// 0 to 16 are the numbers of gRPC and Abseil.
enum class Code : int {
  Ok = 0,
  Cancelled = 1,
  Unknown = 2,
  InvalidArgument = 3,
  ExecutionTimeout = 4,
  NotFound = 5,
  AlreadyExists = 6,
  PermissionDenied = 7,
  ResourceExhausted = 8,
  PreconditionNotMet = 9,
  Aborted = 10,
  OutOfRange = 11,
  Unimplemented = 12,
  Internal = 13,
  Unavailable = 14,
  DataLoss = 15,
  Unauthenticated = 16,
  Fatal = 17,        // The process cannot go on. Abseil and gRPC see Internal.
  External = 18,     // A driver or third-party library failed. They see Internal.
  InvalidType = 19,  // A value has the wrong data type. They see InvalidArgument.

  Legacy = Unknown,
  DeadlineExceeded = ExecutionTimeout,
  FailedPrecondition = PreconditionNotMet,
};

namespace internal {

struct CodeFacts {
  const char* name;
  int http_status;
};

inline constexpr int kCodeCount = 20;
inline constexpr CodeFacts kCodes[kCodeCount] = {
    {"OK", 200},
    {"CancelledError", 499},
    {"Error", 500},
    {"InvalidArgumentError", 400},
    {"ExecutionTimeoutError", 504},
    {"NotFoundError", 404},
    {"AlreadyExistsError", 409},
    {"PermissionDeniedError", 403},
    {"ResourceExhaustedError", 429},
    {"PreconditionNotMetError", 400},
    {"AbortedError", 409},
    {"OutOfRangeError", 400},
    {"UnimplementedError", 501},
    {"InternalError", 500},
    {"UnavailableError", 503},
    {"DataLossError", 500},
    {"UnauthenticatedError", 401},
    {"FatalError", 500},
    {"ExternalError", 500},
    {"InvalidTypeError", 400},
};

constexpr bool in_table(Code code) noexcept { return code >= Code::Ok && code <= Code::InvalidType; }

constexpr CodeFacts facts(Code code) noexcept {
  return in_table(code) ? kCodes[static_cast<int>(code)] : CodeFacts{"UndefinedError", 500};
}

// The code that an error gets when it is asked to have this one. Never Ok.
constexpr Code failure_code(Code code) noexcept {
  if (code == Code::Ok) return Code::Internal;
  return in_table(code) ? code : Code::Unknown;
}

}  // namespace internal

// "NotFoundError" for NotFound. Ok is "OK", Unknown is "Error", any other number "UndefinedError".
constexpr std::string_view error_name(Code code) noexcept { return internal::facts(code).name; }

// The HTTP status that answers a request which failed with this code.
constexpr int http_status(Code code) noexcept { return internal::facts(code).http_status; }

constexpr std::optional<Code> code_from_int(long long number) noexcept {
  if (number < 0 || number >= internal::kCodeCount) return std::nullopt;
  return static_cast<Code>(number);
}

// Takes "NotFound", "NotFoundError" and "NOT_FOUND", for the aliases too.
UPSHOT_INTERNAL_API std::optional<Code> code_from_name(std::string_view name) noexcept;

// Writes error_name(code).
UPSHOT_INTERNAL_API std::ostream& operator<<(std::ostream& out, Code code);

}  // namespace upshot
