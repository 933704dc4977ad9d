#include "remote/json.h"

#include <charconv>
#include <utility>

#include "text/text.h"
#include "upshot/internal/typed/field_values.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kMostBytes = std::size_t{4} << 20;
constexpr std::size_t kMostValues = 100'000;
constexpr std::size_t kDeepest = 256;

void write_value(std::string& out, const Json& value, JsonLibrary library) {
  if (value.type == JsonEvent::kString || value.type == JsonEvent::kLiteral) {
    out += value.type == JsonEvent::kString ? library.quote(value.text) : value.text;
    return;
  }
  const bool object = value.type == JsonEvent::kObject;
  out += object ? '{' : '[';
  for (const Json& child : value.children) {
    if (&child != value.children.data()) out += ',';
    if (object) out += library.quote(child.name) + ':';
    write_value(out, child, library);
  }
  out += object ? '}' : ']';
}

std::size_t count_values(const Json& value) {
  std::size_t count = 1;
  for (const Json& child : value.children) count += count_values(child);
  return count;
}

// The parser rejects a whole text for one bad character, so those are replaced first. Python, for example,
// writes a lone surrogate for a file name that is not UTF-8.
std::string with_valid_characters(std::string_view given) {
  std::string text(given);
  make_valid_utf8(text);
  constexpr std::size_t kEscapeSize = 6;
  const auto is_surrogate = [&](std::size_t at, unsigned first) {
    unsigned unit = 0;
    if (text.size() - at < kEscapeSize || text.compare(at, 2, "\\u") != 0) return false;
    std::from_chars(&text[at + 2], &text[at + kEscapeSize], unit, 16);
    return unit >= first && unit < first + 0x400;
  };
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; at += 2) {
    if (is_surrogate(at, 0xd800) && is_surrogate(at + kEscapeSize, 0xdc00)) {
      at += kEscapeSize;
    } else if (is_surrogate(at, 0xd800) || is_surrogate(at, 0xdc00)) {
      text.replace(at, kEscapeSize, "\\ufffd");
    }
  }
  return text;
}

}  // namespace

class JsonBuilder {
 public:
  bool add(JsonEvent event, std::string_view text) {
    if (event == JsonEvent::kName) {
      name_ = text;
    } else if (event == JsonEvent::kEnd) {
      open_.pop_back();
    } else {
      Json& value = open_.back()->add(std::exchange(name_, {}), event, text);
      if (event == JsonEvent::kObject || event == JsonEvent::kArray) open_.push_back(&value);
      ++count_;
    }
    return passed_limit() == nullptr;
  }

  const char* passed_limit() const {
    if (count_ > kMostValues) return "over 100,000 JSON values";
    return open_.size() - 1 > kDeepest ? "JSON nested over 256 deep" : nullptr;
  }

  Json& root() { return outside_.children.front(); }

 private:
  Json outside_;
  std::vector<Json*> open_ = {&outside_};
  std::string name_;
  std::size_t count_ = 0;
};

bool add_json(JsonBuilder& builder, JsonEvent event, std::string_view text) {
  return builder.add(event, text);
}

const Json* Json::find(std::string_view wanted) const {
  for (auto child = children.rbegin(); child != children.rend(); ++child) {
    if (child->name == wanted) return &*child;
  }
  return nullptr;
}

const Json* Json::find(std::string_view wanted, JsonEvent wanted_type) const {
  const Json* const member = find(wanted);
  return member != nullptr && member->type == wanted_type ? member : nullptr;
}

std::span<const Json> Json::children_of(std::string_view wanted, JsonEvent wanted_type) const {
  const Json* const member = find(wanted, wanted_type);
  return member != nullptr ? std::span(member->children) : std::span<const Json>();
}

std::string Json::text_of(std::string_view wanted) const {
  const Json* const member = find(wanted, JsonEvent::kString);
  return member != nullptr ? member->text : "";
}

std::optional<int> Json::integer_of(std::string_view wanted) const {
  const Json* const member = find(wanted, JsonEvent::kLiteral);
  int number = 0;
  if (member == nullptr || !parse_number(member->text, Kind::kSigned, sizeof number, &number))
    return std::nullopt;
  return number;
}

Json& Json::add(std::string_view child_name, JsonEvent child_type, std::string_view child_text) {
  children.push_back({child_type, std::string(child_text), std::string(child_name)});
  return children.back();
}

ReadJson read_json(std::string_view text, JsonLibrary library) {
  if (text.size() > kMostBytes) return {.passed_limit = "a body of over 4 MiB"};
  JsonBuilder builder;
  if (!library.parse(with_valid_characters(text), builder)) return {.passed_limit = builder.passed_limit()};
  return {std::move(builder.root())};
}

std::string write_json(const Json& value, JsonLibrary library) {
  std::string out;
  write_value(out, value, library);
  return out;
}

// An error nests 100 deep at most, with two levels of JSON for each, so its depth needs no check.
bool within_limits(const Json& value, std::size_t max_bytes, JsonLibrary library) {
  return count_values(value) <= kMostValues &&
         write_json(value, library).size() <= (max_bytes != 0 ? max_bytes : kMostBytes);
}

}  // namespace upshot::internal::v2
