// HTTP, as RFC 9457 problem details, through nlohmann-json. It works with any server or client.
//
//   response.status = upshot::http_status(status.code());
//   response.set_content(upshot::to_problem_json(status), "application/problem+json");
//
//   if (response.status >= 400) return upshot::from_problem_json(response.status, response.body);
//
// A named typed error gets a `type` URI, and the rest of Upshot's data is under the member "upshot". A
// document holds at most 4 MiB and 100,000 values, nested at most 256 deep. Neither function throws:
// without memory, the error keeps its code.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <string_view>

#include "upshot/interop/internal/nlohmann.h"
#include "upshot/interop/portable.h"

namespace upshot {

// The body of a response whose status is http_status(status.code()). An error that is past the limits
// loses debug lines, causes, joined errors and unknown details first; then its message is cut.
[[nodiscard]] inline std::string to_problem_json(const Status& status, SendOptions options = {}) noexcept {
  return internal::write_problem(status, options.debug, {internal::nlohmann_parse, internal::nlohmann_quote});
}

// The error that a response describes: never OK, and never Fatal. The HTTP status wins over a code in the
// body that disagrees with it. The body may be anything; one that is no JSON object, or is past the limits,
// gives an error with the code of the HTTP status, and its start shows in report().
inline Status from_problem_json(int http_status, std::string_view body) noexcept {
  return internal::read_problem(http_status, body, {internal::nlohmann_parse, internal::nlohmann_quote});
}

}  // namespace upshot

#pragma pop_macro("Status")
