// From a Status to RFC 9457 problem details, as docs/formats.md describes.
#include <utility>

#include "port/attempt.h"
#include "remote/foreign_problem.h"
#include "remote/http_status.h"
#include "remote/portable_json.h"
#include "text/ascii.h"
#include "wire/fit.h"

namespace upshot::internal::v2 {
namespace {

using enum JsonEvent;

void append_percent_encoded(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (ascii::is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      out += c;
    } else {
      out += upshot::format("%%%02X", static_cast<unsigned char>(c));
    }
  }
}

void add_type_and_title(JsonWriter& out, const PortableError& error) {
  if (error.error_detail) {
    const PortableDetail& typed = error.details[*error.error_detail];
    std::string type = "https://";
    append_percent_encoded(type, typed.domain);
    type += "/problems/";
    append_percent_encoded(type, typed.reason);
    out.add("type", kString, type);
    out.add("title", kString, typed.reason);
  } else {
    out.add("type", kString, kNoType);
    out.add("title", kString, HttpStatus::of(http_status(error.code)).phrase);
  }
}

JsonWriter encode_problem(const PortableError& error, JsonLibrary library) {
  JsonWriter out(library);
  out.add("", kObject);
  const PortableDetail* const relayed = relay_foreign_problem(out, error, library);
  if (relayed == nullptr) add_type_and_title(out, error);
  out.add("status", kLiteral, std::to_string(http_status(error.code)));
  if (error.code != Code::Ok) {
    out.add("detail", kString, error.message);
    out.add(kOwnMember, kObject);
    write_error_json(out, error, relayed);
    out.end();
  }
  out.end();
  return out;
}

}  // namespace

std::string write_problem(const Status& status, SendOptions options, JsonLibrary library) noexcept {
  std::string text;
  const bool written = attempt([&] {
    PortableError error = export_for(
        status, options.to, [&](std::string& members) { members = standard_members(members, library); });
    const auto fits = [&](const PortableError& trial) {
      JsonWriter problem = encode_problem(trial, library);
      const bool is_within = problem.within_limits(options.max_bytes);
      text = problem.take();
      return is_within;
    };
    if (!make_fit(error, fits)) text = encode_problem(error, library).take();
  });
  // The fallback is short enough for a std::string to hold without allocating.
  return written ? std::move(text) : upshot::format("{\"status\":%d}", http_status(status.code()));
}

}  // namespace upshot::internal::v2
