// An error as keys and values, for any structured logger.
//
//   for (const auto& [key, value] : upshot::log_fields(status)) {
//     if (key == "code.line.number") record.SetAttribute(key, std::stoi(value));
//     else record.SetAttribute(key, value);
//   }
//
// The first seven keys are OpenTelemetry's:
//
//   error.type            the typed error's reason, else its type's qualified name, else error_name(code)
//   exception.message     to_string()
//   exception.type        the same as error.type
//   exception.stacktrace  the lines of report() that have the origin, the return trace and the stack
//   code.file.path        the origin's file,
//   code.line.number      its line, which OpenTelemetry wants as an integer,
//   code.function.name    and its function, without the return type and parameters
//   upshot.code           error_name(code)
//   upshot.fingerprint    fingerprint(), as 16 lower-case hex digits
//   upshot.request_id     the Request's name, else its id. A join has its own, or one all members share
//   upshot.field.NAME     each field of a named typed error
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <vector>

#include "upshot/status.h"

namespace upshot {

struct LogField {
  std::string key;
  std::string value;
};

// Returns the fields in the order above, as valid UTF-8. If any text in the error came from outside the
// program, such as from a peer, control characters are escaped as in report(), so only the stack trace has
// several lines. Otherwise the values are as the program gave them. In a NAME, each space and each
// punctuation mark except '-' becomes '_'. A key whose value would be empty is left out, and success gives no
// fields.
//
// To keep arguments and fields out of a log, pass status.redacted().
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::vector<LogField> log_fields(const Status& status);

}  // namespace upshot

#pragma pop_macro("Status")
