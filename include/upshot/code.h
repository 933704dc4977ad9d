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
  Fatal = 17,        // The process cannot go on. gRPC and Abseil see Internal.
  External = 18,     // A driver or third-party library failed. gRPC and Abseil see Internal.
  InvalidType = 19,  // A value has the wrong data type. gRPC and Abseil see InvalidArgument.

  // Other names for three of the codes above.
  Legacy = Unknown,
  DeadlineExceeded = ExecutionTimeout,
  FailedPrecondition = PreconditionNotMet,
};

// The name that messages show, such as "NotFoundError" for NotFound. Ok gives "OK", Unknown gives "Error",
// and a number that is not a Code gives "UndefinedError".
constexpr std::string_view error_name(Code code) noexcept;

// The HTTP status that answers a request which failed with this code.
constexpr int http_status(Code code) noexcept;

// The Code with this number, or nothing if there is none.
constexpr std::optional<Code> code_from_int(long long number) noexcept;

// The Code with this name, or nothing. "NotFound", "NotFoundError" and "NOT_FOUND" all give NotFound, and
// names such as "DeadlineExceeded" work in the same way.
UPSHOT_INTERNAL_API std::optional<Code> code_from_name(std::string_view name) noexcept;

// Writes error_name(code).
UPSHOT_INTERNAL_API std::ostream& operator<<(std::ostream& out, Code code);

}  // namespace upshot

#include "upshot/internal/codes.h"
