// Reading and quoting JSON with the caller's nlohmann-json.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "upshot/interop/internal/problem_json.h"

namespace upshot::internal::v2 {

// Implements nlohmann's SAX interface, and passes each event on to the builder.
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
    // nlohmann gives the digits as they were written, but with the locale's decimal point in place of '.'.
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

}  // namespace upshot::internal::v2
