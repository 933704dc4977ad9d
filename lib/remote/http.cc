// Between a PortableError and RFC 9457 problem details, as docs/formats.md describes.
#include <algorithm>
#include <utility>

#include "port/attempt.h"
#include "remote/fit.h"
#include "remote/portable_json.h"
#include "text/ascii.h"
#include "text/text.h"

namespace upshot::internal::v1 {
namespace {

using enum JsonEvent;

constexpr std::string_view kOwnMember = "upshot";
constexpr std::string_view kNoType = "about:blank";
constexpr std::size_t kMostOfABody = 1024;

struct HttpStatus {
  int number;
  Code code;  // When the body gives none that agrees.
  std::string_view phrase;
};

constexpr HttpStatus kStatuses[] = {
    {200, Code::Internal, "OK"},  // Whatever builds an error never yields success.
    {400, Code::InvalidArgument, "Bad Request"},
    {401, Code::Unauthenticated, "Unauthorized"},
    {403, Code::PermissionDenied, "Forbidden"},
    {404, Code::NotFound, "Not Found"},
    {409, Code::Aborted, "Conflict"},
    {429, Code::ResourceExhausted, "Too Many Requests"},
    {499, Code::Cancelled, "Client Closed Request"},
    {500, Code::Internal, "Internal Server Error"},
    {501, Code::Unimplemented, "Not Implemented"},
    {502, Code::Unavailable, "Bad Gateway"},
    {503, Code::Unavailable, "Service Unavailable"},
    {504, Code::ExecutionTimeout, "Gateway Timeout"},
};

HttpStatus look_up(int number) {
  const HttpStatus* const found = std::ranges::find(kStatuses, number, &HttpStatus::number);
  return found != std::end(kStatuses) ? *found : HttpStatus{number, Code::Unknown, ""};
}

// Those that a relay writes anew, and one that RFC 9457 says to ignore for its JSON type.
bool is_not_relayed(const Json& member) {
  if (member.name == "title" || member.name == "instance") return member.type != kString;
  return member.name == "type" || member.name == "status" || member.name == "detail" ||
         member.name == kOwnMember;
}

// The detail that keeps a foreign problem, given the members that are relayed. A problem's type defines
// those; without one they could be anything, a stack included, so there is no detail.
std::optional<PortableDetail> foreign_detail(const std::string& type, const Json& members,
                                             JsonLibrary library) {
  if (type.empty() || type == kNoType) return std::nullopt;
  return PortableDetail{std::string(kOwnDomain),
                        std::string(kHttpProblem),
                        {{"type", type}, {"members", write_json(members, library)}}};
}

// Going out.

std::string percent_encoded(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = ascii::is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~';
    out += plain ? std::string(1, c) : upshot::format("%%%02X", byte);
  }
  return out;
}

// Starts a document with the type and members of the foreign problem that an error came from, and takes
// that detail from it. The members are checked again, since a peer may have named such a detail itself.
std::optional<Json> take_foreign_problem(PortableError& error, JsonLibrary library) {
  const auto detail = std::ranges::find_if(
      error.details, [](const PortableDetail& each) { return is_own(each, kHttpProblem); });
  if (error.error_detail || detail == error.details.end()) return std::nullopt;
  const std::string* const type = detail->find("type");
  const std::string* const members = detail->find("members");
  std::optional<Json> problem = members != nullptr ? read_object(*members, library) : std::nullopt;
  if (type == nullptr || !problem) return std::nullopt;
  std::erase_if(problem->children, is_not_relayed);
  if (foreign_detail(*type, *problem, library) != *detail) return std::nullopt;
  problem->children.insert(problem->children.begin(), Json{kString, *type, "type"});
  error.details.erase(detail);
  return problem;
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
    problem.add("title", kString, look_up(http_status(error.code)).phrase);
  }
  return problem;
}

Json encode_problem(PortableError error, JsonLibrary library) {
  std::optional<Json> foreign = take_foreign_problem(error, library);
  Json problem = foreign ? *std::move(foreign) : type_and_title(error);
  problem.add("status", kLiteral, std::to_string(http_status(error.code)));
  if (error.code == Code::Ok) return problem;
  problem.add("detail", kString, std::exchange(error.message, {}));
  write_members(problem.add(kOwnMember, kObject), error);
  return problem;
}

// Coming in.

std::string status_line(const HttpStatus& status) {
  return upshot::format("HTTP %d%s%s", status.number, status.phrase.empty() ? "" : " ", status.phrase);
}

std::string excerpt(std::string_view body) {
  std::string text = cut_text(body, kMostOfABody);
  make_valid_utf8(text);
  return text;
}

// A relay sends the message on, so a page or a dump stays out of it: only a first line of plain text goes in.
PortableError describe_unread(const HttpStatus& status, std::string_view body) {
  PortableError error{.code = status.code, .message = status_line(status)};
  const std::string text(ascii::trimmed(excerpt(body)));
  const std::string line = text.substr(0, text.find_first_of("\r\n"));
  const bool was_cut = body.size() > kMostOfABody && line.ends_with(kCutMark);
  const bool plain = line.find_first_of("{[<") >= line.size() - (was_cut ? kCutMark.size() : 0);
  if (plain && !line.empty()) error.message += ": " + line;
  if (!plain || line != text) {
    error.debug_lines.push_back("sent a body that could not be read as a problem: " + text);
  }
  return error;
}

PortableError decode_problem(const HttpStatus& status, std::string_view body, JsonLibrary library) {
  std::optional<Json> problem = read_object(body, library);
  const Json* const own = problem ? problem->find(kOwnMember, kObject) : nullptr;
  std::optional<PortableError> error = own != nullptr ? read_members(*own) : PortableError();
  if (!problem || !error) return describe_unread(status, body);

  // Unknown is a code of its own, and not only what a missing or unreadable one becomes.
  if (own == nullptr || !code_from_name(own->text_of("code"))) error->code = status.code;
  error->message = problem->text_of("detail");
  if (error->message.empty() && own == nullptr) error->message = problem->text_of("title");
  if (error->message.empty() && own == nullptr) error->message = status_line(status);

  const std::string type = problem->text_of("type");
  std::erase_if(problem->children, is_not_relayed);
  if (auto detail = foreign_detail(type, *problem, library); detail && !error->error_detail) {
    error->details.push_back(*std::move(detail));
  } else if (std::ranges::any_of(problem->children, [](const Json& each) { return each.name != "title"; })) {
    error->debug_lines.push_back("also sent " + excerpt(write_json(*problem, library)));
  }
  return *std::move(error);
}

}  // namespace

std::string write_problem(const Status& status, bool debug, JsonLibrary library) noexcept {
  std::string text;
  const bool written = attempt([&] {
    PortableError error = to_portable(status, {.debug = debug});
    make_fit(error, [&](const PortableError& trial) {
      return within_limits(encode_problem(trial, library), library);
    });
    text = write_json(encode_problem(std::move(error), library), library);
  });
  // Short enough for a string to hold with no allocation.
  return written ? std::move(text) : upshot::format("{\"status\":%d}", http_status(status.code()));
}

UPSHOT_INTERNAL_NOINLINE Status read_problem(int http_status, std::string_view body,
                                             JsonLibrary library) noexcept {
  const HttpStatus status = look_up(http_status);
  PortableError error{.code = status.code};
  attempt([&] { error = decode_problem(status, body, library); });
  if (error.code == Code::Ok || upshot::http_status(error.code) != http_status) error.code = status.code;
  return import_from_stranger(error, canonical(error.code), UPSHOT_INTERNAL_CALLER);
}

}  // namespace upshot::internal::v1
