// A JSON value, between the caller's JSON library and problem details. Its depth is limited, so recursion
// over it is safe.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "upshot/interop/internal/problem_json.h"

namespace upshot::internal::v2 {

struct Json {
  JsonEvent type = JsonEvent::kObject;  // Or kArray, kString or kLiteral.
  std::string text = {};
  std::string name = {};  // Of a member of an object.
  std::vector<Json> children = {};

  // The last member with that name.
  const Json* find(std::string_view wanted) const;
  // The same, if it has that type. RFC 9457 ignores a member of any other.
  const Json* find(std::string_view wanted, JsonEvent wanted_type) const;
  // Of such a member, or empty.
  std::string text_of(std::string_view wanted) const;
  std::optional<int> integer_of(std::string_view wanted) const;
  std::span<const Json> children_of(std::string_view wanted, JsonEvent wanted_type) const;

  // The reference lasts until the next one is added.
  Json& add(std::string_view child_name, JsonEvent child_type, std::string_view child_text = {});
};

struct ReadJson {
  // Nothing for a text that is not JSON, or is past a limit in interop/http.h.
  std::optional<Json> value = {};
  const char* passed_limit = nullptr;  // That limit, in words for a report.
};

// A lone surrogate, or a byte that is not UTF-8, becomes U+FFFD.
ReadJson read_json(std::string_view text, JsonLibrary library);

std::string write_json(const Json& value, JsonLibrary library);

// Whether read_json() would take what write_json() gives, if it took `max_bytes`. 0 stands for what it does
// take.
bool within_limits(const Json& value, std::size_t max_bytes, JsonLibrary library);

}  // namespace upshot::internal::v2
