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

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "upshot/internal/problem_json.h"
#include "upshot/interop/portable.h"

namespace upshot {
namespace internal {

// nlohmann's SAX interface.
struct NlohmannEvents {
  using Json = nlohmann::json;
  JsonBuilder& builder;

  bool start_object(std::size_t) { return add_json(builder, JsonEvent::kObject); }
  bool start_array(std::size_t) { return add_json(builder, JsonEvent::kArray); }
  bool end_object() { return add_json(builder, JsonEvent::kEnd); }
  bool end_array() { return add_json(builder, JsonEvent::kEnd); }
  bool key(const std::string& name) { return add_json(builder, JsonEvent::kName, name); }
  bool string(const std::string& text) { return add_json(builder, JsonEvent::kString, text); }
  bool null() { return literal("null"); }
  bool boolean(bool value) { return literal(value ? "true" : "false"); }
  bool number_integer(Json::number_integer_t number) { return literal(std::to_string(number)); }
  bool number_unsigned(Json::number_unsigned_t number) { return literal(std::to_string(number)); }
  bool number_float(Json::number_float_t, std::string text) {
    // The digits as they were written, but with the locale's decimal point.
    const std::size_t point = text.find_first_not_of("0123456789+-eE");
    if (point != std::string::npos) text[point] = '.';
    return literal(text);
  }
  static bool binary(const Json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const Json::exception&) { return false; }

  bool literal(std::string_view text) { return add_json(builder, JsonEvent::kLiteral, text); }
};

inline bool nlohmann_parse(std::string_view text, JsonBuilder& builder) {
  NlohmannEvents events{builder};
  return nlohmann::json::sax_parse(text.begin(), text.end(), &events);
}

inline std::string nlohmann_quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace internal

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
