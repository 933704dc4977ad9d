#include "remote/foreign_problem.h"

#include <algorithm>

#include "wire/tree.h"

namespace upshot::internal::v2 {
namespace {

bool is_standard(const Json& member) { return member.name == "title" || member.name == "instance"; }

// A relay drops the members that it writes itself. It also drops a title or an instance that is not a string,
// which RFC 9457 says to ignore.
bool is_not_relayed(const Json& member) {
  if (is_standard(member)) return member.type != JsonEvent::kString;
  return member.name == "type" || member.name == "status" || member.name == "detail" ||
         member.name == kOwnMember;
}

std::optional<PortableDetail> detail_of(const std::string& type, Json& problem, JsonLibrary library) {
  std::erase_if(problem.children, is_not_relayed);
  if (type.empty() || type == kNoType) return std::nullopt;
  return PortableDetail{std::string(kOwnDomain),
                        std::string(kHttpProblem),
                        {{"type", type}, {"members", write_json(problem, library)}}};
}

std::optional<Json> read_object(std::string_view text, JsonLibrary library) {
  std::optional<Json> value = read_json(text, library).value;
  return value && value->type == JsonEvent::kObject ? std::move(value) : std::nullopt;
}

}  // namespace

std::optional<PortableDetail> keep_foreign_problem(Json& problem, JsonLibrary library) {
  return detail_of(problem.text_of("type"), problem, library);
}

// The members are checked again, since a peer could have sent its own detail named HTTP_PROBLEM.
const PortableDetail* relay_foreign_problem(JsonWriter& out, const PortableError& error,
                                            JsonLibrary library) {
  const auto detail = std::ranges::find_if(
      error.details, [](const PortableDetail& each) { return is_own(each, kHttpProblem); });
  if (error.error_detail || detail == error.details.end()) return nullptr;
  const std::string* const type = detail->find("type");
  const std::string* const members = detail->find("members");
  std::optional<Json> problem = members != nullptr ? read_object(*members, library) : std::nullopt;
  if (type == nullptr || !problem || detail_of(*type, *problem, library) != *detail) return nullptr;
  out.add("type", JsonEvent::kString, *type);
  for (const Json& member : problem->children) out.add(member);
  return &*detail;
}

std::string standard_members(const std::string& members, JsonLibrary library) {
  Json problem = read_object(members, library).value_or(Json());
  std::erase_if(problem.children,
                [](const Json& each) { return !is_standard(each) || is_not_relayed(each); });
  return write_json(problem, library);
}

}  // namespace upshot::internal::v2
