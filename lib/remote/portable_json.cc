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

void write_detail(JsonWriter& out, const PortableDetail& detail) {
  out.add("", kObject);
  out.add("domain", kString, detail.domain);
  out.add("reason", kString, detail.reason);
  out.add("fields", kObject);
  for (const auto& [name, value] : detail.fields) out.add(name, kString, value);
  out.end();
  out.end();
}

void write_parts(JsonWriter& out, const PortableError& error, std::string_view message,
                 const PortableDetail* left_out) {
  const auto write_inner = [&](std::string_view name, const PortableError& inner) {
    out.add(name, kObject);
    write_parts(out, inner, inner.message, nullptr);
    out.end();
  };
  out.add("code", kString, facts(error.code).wire_name);
  if (!message.empty()) out.add("message", kString, message);
  if (!error.hint.empty()) out.add("hint", kString, error.hint);
  if (error.details.size() > (left_out != nullptr ? 1U : 0U)) {
    out.add("details", kArray);
    for (const PortableDetail& detail : error.details) {
      if (&detail != left_out) write_detail(out, detail);
    }
    out.end();
  }
  if (error.error_detail) out.add("error_detail", kLiteral, std::to_string(*error.error_detail));
  if (!error.cause.empty()) write_inner("cause", error.cause[0]);
  if (!error.joined.empty()) {
    out.add("joined", kArray);
    for (const PortableError& member : error.joined) write_inner("", member);
    out.end();
  }
  if (!error.debug_lines.empty()) {
    out.add("debug_lines", kArray);
    for (const std::string& line : error.debug_lines) out.add("", kString, line);
    out.end();
  }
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

void write_error_json(JsonWriter& out, const PortableError& error, const PortableDetail* relayed) {
  write_parts(out, error, "", relayed);
}

std::optional<PortableError> read_error_json(const Json& object) {
  PortableError error;
  return read_error(object, error, 1) ? std::optional(std::move(error)) : std::nullopt;
}

}  // namespace upshot::internal::v2
