// From the body of an HTTP response to a Status. docs/remote.md has the table of what is understood.
#include <algorithm>
#include <utility>

#include "port/attempt.h"
#include "remote/foreign_problem.h"
#include "remote/google_rpc.h"
#include "remote/http_status.h"
#include "remote/portable_json.h"
#include "remote/retry_after.h"
#include "text/ascii.h"
#include "text/text.h"
#include "upshot/request.h"
#include "wire/fit.h"

namespace upshot::internal::v2 {
namespace http_in {
namespace {

using enum JsonEvent;

constexpr std::size_t kMostOfABody = 1024;

// The JSON members in which servers put their message, the most informative first.
constexpr std::string_view kMessageMembers[] = {"detail", "title", "message", "msg", "error"};

std::string excerpt(std::string_view body) {
  std::string text = cut_text(body, kMostOfABody);
  make_valid_utf8(text);
  return text;
}

void append_part(std::string& text, std::string_view separator, std::string_view part) {
  if (!part.empty()) text.append(text.empty() ? "" : separator).append(part);
}

// Finds the message in a JSON value. A string is its own message, and a list joins the messages of its
// elements. An object uses the first of kMessageMembers that gives one. FastAPI names the input at fault in
// "loc", which goes before the message.
std::string message_in(const Json& value) {
  std::string message = value.type == kString ? value.text : "";
  if (value.type == kArray) {
    for (const Json& element : value.children) append_part(message, "; ", message_in(element));
  }
  if (value.type != kObject) return message;
  for (const std::string_view name : kMessageMembers) {
    if (const Json* const member = value.find(name); member != nullptr && message.empty()) {
      message = message_in(*member);
    }
  }
  std::string place;
  for (const Json& step : value.children_of("loc", kArray)) append_part(place, ".", step.text);
  return place.empty() || message.empty() ? message : place + ": " + message;
}

// Reads a google.rpc.Status in JSON, where "status" is the code's name and "code" is the HTTP status.
void read_googles_envelope(const Json& envelope, const HttpStatus& status, PortableError& error) {
  for (const Json& any : envelope.children_of("details", kArray)) {
    const std::string url = any.text_of("@type");
    if (google_rpc::type_in(url) == google_rpc::kErrorInfo) {
      google_rpc::add_error_info({any.text_of("domain"), any.text_of("reason"), read_fields(any, "metadata")},
                                 error);
    } else if (google_rpc::type_in(url) == google_rpc::kRetryInfo) {
      if (auto retry = google_rpc::read_retry_delay(any.text_of("retryDelay")))
        error.details.push_back(*retry);
    }
  }
  const Code code = code_from_name(envelope.text_of("status")).value_or(status.code);
  const bool is_this_response = envelope.integer_of("code") == status.number;
  if (status.allows(code) || (is_this_response && code != Code::Ok && code != Code::Unknown)) {
    error.code = code;
  } else {
    error.error_detail.reset();
  }
}

// Google's streaming endpoints send the envelope in a list, after the replies that they had sent already.
const Json* find_envelope(const Json& document) {
  for (const Json& reply : document.type == kArray ? std::span(document.children) : std::span(&document, 1)) {
    if (const Json* const envelope = reply.find("error", kObject)) return envelope;
  }
  return nullptr;
}

// Whether a line begins like HTML or JSON. Plain text may also begin with a bracket, as in "[Errno 2]".
bool is_markup(std::string_view line) {
  if (line.starts_with('[')) return line.find(']') >= line.find_first_of("\"[{", 1);
  return line.starts_with('<') || line.starts_with('{');
}

// Only a first line of plain text goes into the message. A relay sends the message on, so it must not hold a
// page or a dump.
PortableError read_text(const HttpStatus& status, std::string_view body) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (body.starts_with(kByteOrderMark)) body.remove_prefix(kByteOrderMark.size());
  PortableError error{.code = status.code, .message = status.line()};
  const std::string text = excerpt(ascii::trimmed(body));
  const std::string line = text.substr(0, text.find_first_of("\r\n"));
  const bool is_plain = !is_markup(line) && line.find('\0') == std::string::npos;
  if (is_plain) append_part(error.message, ": ", line);
  if (!is_plain || line != text) {
    error.debug_lines.push_back("sent a body that could not be read as a problem: " + text);
  }
  return error;
}

// Returns nothing if the errors in the member "upshot" are nested too deeply.
std::optional<PortableError> read_document(const HttpStatus& status, Json document, JsonLibrary library) {
  std::optional<PortableError> error = PortableError{.code = status.code};
  if (const Json* const own = document.find(kOwnMember, kObject)) {
    error = read_error_json(*own);
    if (!error) return error;
    error->message = document.text_of("detail");
    // read_error_json gives Unknown for a missing or unreadable code, but a peer may also really send
    // Unknown. So the code is read again, and only a missing or unreadable one falls back to the HTTP status.
    error->code = code_from_name(own->text_of("code")).value_or(status.code);
    if (!status.allows(error->code)) {
      error->code = status.code;
      error->error_detail.reset();
    }
  } else {
    error->message = message_in(document);
    if (error->message.empty()) error->message = status.line();
    if (const Json* const envelope = find_envelope(document))
      read_googles_envelope(*envelope, status, *error);
  }

  if (const Json* const detail = document.find("detail", kObject)) {
    error->debug_lines.push_back("sent the detail " + excerpt(write_json(*detail, library)));
  }
  if (auto detail = keep_foreign_problem(document, library); detail && !error->error_detail) {
    error->details.push_back(*std::move(detail));
  } else if (std::ranges::any_of(document.children, [](const Json& each) { return each.name != "title"; })) {
    error->debug_lines.push_back("also sent " + excerpt(write_json(document, library)));
  }
  return error;
}

PortableError read_body(const HttpStatus& status, std::string_view body, JsonLibrary library) {
  auto [document, passed_limit] = read_json(body, library);
  std::optional<PortableError> error;
  if (document && document->type != kLiteral) {
    error = read_document(status, *std::move(document), library);
    if (!error) passed_limit = kTooDeep;
  }
  if (!error) error = read_text(status, body);
  if (passed_limit != nullptr) {
    error->debug_lines.insert(error->debug_lines.begin(), upshot::format("sent %s", passed_limit));
  }
  if (!error->message.starts_with(status.line())) error->debug_lines.push_back("answered " + status.line());
  return *std::move(error);
}

void read_header(std::string_view retry_after, PortableError& error) {
  if (ascii::trimmed(retry_after).empty()) return;
  const std::optional<PortableDetail> delay = read_retry_after(retry_after);
  if (!delay) return error.debug_lines.push_back("sent an unreadable Retry-After: " + excerpt(retry_after));
  bool replaced = false;
  for (PortableDetail& detail : error.details) {
    if (!is_own(detail, RetryAfter::spec.reason)) continue;
    detail = *delay;
    replaced = true;
  }
  if (!replaced) error.details.push_back(*delay);
}

}  // namespace
}  // namespace http_in

UPSHOT_INTERNAL_NOINLINE Status read_problem(int http_status, std::string_view body,
                                             std::string_view retry_after, JsonLibrary library) noexcept {
  const HttpStatus status = HttpStatus::of(http_status);
  PortableError error{.code = status.code};
  attempt([&] { error = http_in::read_body(status, body, library); });
  attempt([&] { http_in::read_header(retry_after, error); });
  return import_from_peer(error, canonical(error.code), UPSHOT_INTERNAL_CALLER);
}

}  // namespace upshot::internal::v2
