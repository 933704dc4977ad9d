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

std::string percent_encoded(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = ascii::is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~';
    out += plain ? std::string(1, c) : upshot::format("%%%02X", byte);
  }
  return out;
}

Json type_and_title(const PortableError& error) {
  Json problem;
  if (error.error_detail) {
    const PortableDetail& typed = error.details[*error.error_detail];
    problem.add("type", kString,
                "https://" + percent_encoded(typed.domain) + "/problems/" + percent_encoded(typed.reason));
    problem.add("title", kString, typed.reason);
  } else {
    problem.add("type", kString, kNoType);
    problem.add("title", kString, HttpStatus::of(http_status(error.code)).phrase);
  }
  return problem;
}

Json encode_problem(PortableError error, JsonLibrary library) {
  std::optional<Json> foreign = take_foreign_problem(error, library);
  Json problem = foreign ? *std::move(foreign) : type_and_title(error);
  problem.add("status", kLiteral, std::to_string(http_status(error.code)));
  if (error.code == Code::Ok) return problem;
  problem.add("detail", kString, std::exchange(error.message, {}));
  write_error_json(problem.add(kOwnMember, kObject), error);
  return problem;
}

}  // namespace

std::string write_problem(const Status& status, SendOptions options, JsonLibrary library) noexcept {
  std::string text;
  const bool written = attempt([&] {
    PortableError error = export_for(
        status, options.to, [&](std::string& members) { members = standard_members(members, library); });
    make_fit(error, [&](const PortableError& trial) {
      return within_limits(encode_problem(trial, library), options.max_bytes, library);
    });
    text = write_json(encode_problem(std::move(error), library), library);
  });
  // The fallback is short enough for a std::string to hold without allocating.
  return written ? std::move(text) : upshot::format("{\"status\":%d}", http_status(status.code()));
}

}  // namespace upshot::internal::v2
