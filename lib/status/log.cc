#include "upshot/log.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "record/marks.h"
#include "status/debug_lines.h"
#include "text/ascii.h"
#include "trace/function_names.h"
#include "upshot/request.h"

namespace upshot {
namespace internal::v2 {
namespace {

constexpr std::size_t kFixedLogKeys = 10;

void put_on_one_line(std::string& text) {
  make_valid_utf8(text);
  Text out(SIZE_MAX);
  append_escaped(out, text);
  text = out.finish();
}

// A peer chooses the names of its fields, and a space, a quote or an equals sign would end a key.
std::string one_word(std::string name) {
  if (unescaped_prefix(name) != name.size()) put_on_one_line(name);
  const auto ends_a_key = [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !ascii::is_alphanumeric(c) && c != '-';
  };
  std::ranges::replace_if(name, ends_a_key, '_');
  return name;
}

// The `reason` of the result is the log's error.type. For a named typed error it is that error's reason, and
// the fields come too. Otherwise it is the name of the error's type, or failing that of its code.
NamedDetail type_for_log(View error) {
  for (const Extra& extra : error.extras()) {
    if (!extra.is_the_error()) continue;
    NamedDetail type = extra.is_named() ? extra.named() : NamedDetail{{}, std::string(extra.type_name()), {}};
    if (!type.reason.empty()) return type;
  }
  return {{}, std::string(error_name(error.code())), {}};
}

std::string trace_for_log(View error) {
  Text out(kMaxReport);
  for_each_trace_line(error, [&](std::string_view line) {
    if (!out.view().empty()) out.append("\n");
    append_escaped(out, line);
    return !out.full();
  });
  return std::string(out.finish());
}

std::string sixteen_hex_digits(std::uint64_t number) {
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); number != 0; number >>= 4) *digit++ = "0123456789abcdef"[number & 15];
  return digits;
}

std::string request_for_log(const Status& error) {
  const std::optional<Request> request = detail_of_whole<Request>(error);
  if (!request) return {};
  return request->name.empty() && request->id != kUnknownRequestId ? std::to_string(request->id)
                                                                   : request->name;
}

}  // namespace
}  // namespace internal::v2

std::vector<LogField> log_fields(const Status& status) {
  using namespace internal;
  std::vector<LogField> fields;
  if (status.ok()) return fields;
  const auto add_lines = [&](std::string_view key, std::string&& value) {
    if (!value.empty()) fields.push_back({std::string(key), std::move(value)});
  };
  const auto add = [&](std::string_view key, std::string&& value) {
    if (unescaped_prefix(value) != value.size())
      holds_outside_text(status) ? put_on_one_line(value) : make_valid_utf8(value);
    add_lines(key, std::move(value));
  };

  NamedDetail type = type_for_log(View(status));
  fields.reserve(kFixedLogKeys + type.fields.size());
  add("error.type", std::move(type.reason));
  add("exception.message", status.to_string());
  add_lines("exception.type", std::string(fields.front().value));
  add_lines("exception.stacktrace", trace_for_log(View(status)));
  const Location origin = status.origin();
  add("code.file.path", origin.file());
  if (origin.line() != 0) add("code.line.number", std::to_string(origin.line()));
  add("code.function.name", short_name(origin.function()));
  add("upshot.code", std::string(error_name(status.code())));
  add("upshot.fingerprint", sixteen_hex_digits(status.fingerprint()));
  add("upshot.request_id", request_for_log(status));
  for (auto& [name, value] : type.fields) add("upshot.field." + one_word(std::move(name)), std::move(value));
  return fields;
}

}  // namespace upshot
