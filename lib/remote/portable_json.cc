#include "remote/portable_json.h"

#include "wire/tree.h"

namespace upshot::internal::v2 {
namespace {

using enum JsonEvent;

void read_details(const Json& object, PortableError& error) {
  const std::optional<int> index = object.integer_of("error_detail");
  int place = 0;
  for (const Json& detail : object.children_of("details", kArray)) {
    const bool is_error = index == place++;
    if (detail.type != kObject) continue;
    if (is_error) error.error_detail = error.details.size();
    error.details.push_back(
        {detail.text_of("domain"), detail.text_of("reason"), read_fields(detail, "fields")});
  }
}

bool read_error(const Json& object, PortableError& error, std::size_t depth) {
  if (depth > kDeepestPortable) return false;
  error.code = code_from_name(object.text_of("code")).value_or(Code::Unknown);
  error.message = object.text_of("message");
  error.hint = object.text_of("hint");
  read_details(object, error);
  for (const Json& line : object.children_of("debug_lines", kArray)) {
    if (line.type == kString) error.debug_lines.push_back(line.text);
  }
  for (const Json& member : object.children_of("joined", kArray)) {
    if (member.type == kObject && !read_error(member, error.joined.emplace_back(), depth + 1)) return false;
  }
  const Json* const cause = object.find("cause", kObject);
  return cause == nullptr || read_error(*cause, error.cause.emplace_back(), depth + 1);
}

void write_detail(Json& object, const PortableDetail& detail) {
  object.add("domain", kString, detail.domain);
  object.add("reason", kString, detail.reason);
  Json& fields = object.add("fields", kObject);
  for (const auto& [name, value] : detail.fields) fields.add(name, kString, value);
}

}  // namespace

// Upshot writes each field as a string, but other servers may write a JSON number or boolean.
decltype(PortableDetail::fields) read_fields(const Json& object, std::string_view member) {
  decltype(PortableDetail::fields) fields;
  for (const Json& field : object.children_of(member, kObject)) {
    if (field.type == kString || (field.type == kLiteral && field.text != "null")) {
      fields.emplace_back(field.name, field.text);
    }
  }
  return fields;
}

void write_error_json(Json& object, const PortableError& error) {
  object.add("code", kString, facts(error.code).wire_name);
  if (!error.message.empty()) object.add("message", kString, error.message);
  if (!error.hint.empty()) object.add("hint", kString, error.hint);
  if (!error.details.empty()) {
    Json& details = object.add("details", kArray);
    for (const PortableDetail& detail : error.details) write_detail(details.add("", kObject), detail);
  }
  if (error.error_detail) object.add("error_detail", kLiteral, std::to_string(*error.error_detail));
  if (!error.cause.empty()) write_error_json(object.add("cause", kObject), error.cause[0]);
  if (!error.joined.empty()) {
    Json& joined = object.add("joined", kArray);
    for (const PortableError& member : error.joined) write_error_json(joined.add("", kObject), member);
  }
  if (!error.debug_lines.empty()) {
    Json& lines = object.add("debug_lines", kArray);
    for (const std::string& line : error.debug_lines) lines.add("", kString, line);
  }
}

std::optional<PortableError> read_error_json(const Json& object) {
  PortableError error;
  return read_error(object, error, 1) ? std::optional(std::move(error)) : std::nullopt;
}

}  // namespace upshot::internal::v2
