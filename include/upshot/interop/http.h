// Errors over HTTP, as the JSON documents that RFC 9457 calls problems. This header needs nlohmann-json, and
// works with any server or client library. A server replies like this:
//
//   write_to_log(status.report());  // The body has only what the public may see.
//   response.status = upshot::http_status(status.code());
//   response.set_content(upshot::to_problem_json(status), "application/problem+json");
//
// A client treats every HTTP status of 300 or more as a failure:
//
//   if (response.status >= 300) return upshot::from_problem_json(response.status, response.body);
//
// A named typed error gets a `type` URI, and the rest of Upshot's data is under the member "upshot". A
// document holds at most 4 MiB and 100,000 values, nested at most 256 deep. No function here throws: without
// memory, the error keeps its code, or at least the code of its HTTP status.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <optional>
#include <string>
#include <string_view>

#include "upshot/interop/internal/nlohmann.h"
#include "upshot/interop/portable.h"
#include "upshot/request.h"

namespace upshot {

// The body for a response whose status is http_status(status.code()). By default it holds only what the
// public may see, so log the error yourself. An error that is too large loses debug lines, causes, joined
// errors and unknown details before its message is cut. docs/remote.md has the full order.
[[nodiscard]] inline std::string to_problem_json(const Status& status, SendOptions options = {}) noexcept {
  return internal::write_problem(status, options, {internal::nlohmann_parse, internal::nlohmann_quote});
}

// The value for a Retry-After header, in whole seconds rounded up, or nothing if the error has no RetryAfter.
// A RetryAfter on a member of a join counts only if every member has the same one.
[[nodiscard]] inline std::optional<std::string> retry_after_header(const Status& status) noexcept {
  const std::optional<RetryAfter> delay = internal::detail_of_whole<RetryAfter>(status);
  if (!delay) return std::nullopt;
  return upshot::format("%d", delay->milliseconds <= 0 ? 0 : (delay->milliseconds - 1) / 1000 + 1);
}

// The error that a response describes. The result is never OK, even for status 200, and never Fatal. The body
// may be anything. The message comes from it if it is a problem, plain text, or JSON with a member such as
// "detail", "message" or "error"; docs/remote.md has the table. The HTTP status wins over a code in the body
// that disagrees with it.
//
// `retry_after` is the value of the Retry-After header, in seconds or as a date. It becomes a RetryAfter,
// which replaces any in the body.
inline Status from_problem_json(int http_status, std::string_view body,
                                std::string_view retry_after = {}) noexcept {
  return internal::read_problem(http_status, body, retry_after,
                                {internal::nlohmann_parse, internal::nlohmann_quote});
}

}  // namespace upshot

#pragma pop_macro("Status")
