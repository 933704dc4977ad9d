// Upshot's own tree for a JSON value. The caller's JSON library only parses text, and quotes the strings
// that have control characters. The depth of the tree is limited, so recursion over it is safe.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "upshot/interop/internal/problem_json.h"

namespace upshot::internal::v2 {

struct Json {
  JsonEvent type = JsonEvent::kObject;  // Or kArray, kString or kLiteral.
  std::string text = {};
  std::string name = {};  // Set if this value is a member of an object.
  std::vector<Json> children = {};

  // Returns the last member with that name, or null.
  const Json* find(std::string_view wanted) const;
  // Also returns null if that member has another type, since RFC 9457 says to ignore such a member.
  const Json* find(std::string_view wanted, JsonEvent wanted_type) const;
  // Each of these returns the value of a member, or an empty result if it is missing or has another type.
  std::string text_of(std::string_view wanted) const;
  std::optional<int> integer_of(std::string_view wanted) const;
  std::span<const Json> children_of(std::string_view wanted, JsonEvent wanted_type) const;
};

struct ReadJson {
  // Empty if the text is not JSON, or exceeds a limit that upshot/interop/http.h lists.
  std::optional<Json> value = {};
  const char* passed_limit = nullptr;  // The limit that was exceeded, in words for a report.
};

// A lone surrogate, or a byte that is not UTF-8, becomes U+FFFD.
ReadJson read_json(std::string_view text, JsonLibrary library);

// Writes JSON text one value at a time.
class JsonWriter {
 public:
  explicit JsonWriter(JsonLibrary library) : library_(library) {}

  // The name is used only inside an object. An object or an array takes the values that follow, until end().
  void add(std::string_view name, JsonEvent type, std::string_view text = {});
  void end();
  // Adds a whole value.
  void add(const Json& value);

  // Whether the text is within the limits of read_json(). Unless `max_bytes` is 0, it replaces the limit on
  // size.
  bool within_limits(std::size_t max_bytes) const;
  std::string take() { return std::move(out_); }

 private:
  void add_string(std::string_view text);

  JsonLibrary library_;
  std::string out_;
  std::string closers_;  // The closing bracket of each object or array that is open.
  std::size_t count_ = 0;
};

std::string write_json(const Json& value, JsonLibrary library);

}  // namespace upshot::internal::v2
