#include "remote/json.h"

#include <utility>

namespace upshot::internal::v1 {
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
    return count_ <= kMostValues && open_.size() - 1 <= kDeepest;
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

const Json* Json::find(std::string_view wanted, JsonEvent wanted_type) const {
  for (auto child = children.rbegin(); child != children.rend(); ++child) {
    if (child->name == wanted) return child->type == wanted_type ? &*child : nullptr;
  }
  return nullptr;
}

std::string Json::text_of(std::string_view wanted) const {
  const Json* const member = find(wanted, JsonEvent::kString);
  return member != nullptr ? member->text : "";
}

Json& Json::add(std::string_view child_name, JsonEvent child_type, std::string_view child_text) {
  children.push_back({child_type, std::string(child_text), std::string(child_name)});
  return children.back();
}

std::optional<Json> read_object(std::string_view text, JsonLibrary library) {
  JsonBuilder builder;
  if (text.size() > kMostBytes || !library.parse(text, builder) || builder.root().type != JsonEvent::kObject)
    return std::nullopt;
  return std::move(builder.root());
}

std::string write_json(const Json& value, JsonLibrary library) {
  std::string out;
  write_value(out, value, library);
  return out;
}

// An error nests 100 deep at most, with two levels of JSON for each, so its depth needs no check.
bool within_limits(const Json& value, JsonLibrary library) {
  return count_values(value) <= kMostValues && write_json(value, library).size() <= kMostBytes;
}

}  // namespace upshot::internal::v1
