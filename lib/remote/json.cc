#include "remote/json.h"

#include <charconv>
#include <utility>

#include "text/ascii.h"
#include "text/unicode.h"
#include "upshot/internal/typed/field_values.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kMostBytes = std::size_t{4} << 20;
constexpr std::size_t kMostValues = 100'000;
constexpr std::size_t kDeepest = 256;
constexpr std::size_t kUsualMembers = 5;  // As many as RFC 9457 defines.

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
      add_child().name = text;
    } else if (event == JsonEvent::kEnd) {
      open_.pop_back();
    } else {
      // A member of an object was added when its name came.
      Json& value = open_.back()->type == JsonEvent::kObject ? open_.back()->children.back() : add_child();
      value.type = event;
      value.text = text;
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
  Json& add_child() {
    std::vector<Json>& children = open_.back()->children;
    if (children.empty() && open_.back()->type == JsonEvent::kObject) children.reserve(kUsualMembers);
    return children.emplace_back();
  }

  Json outside_{JsonEvent::kArray};
  std::vector<Json*> open_ = {&outside_};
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

ReadJson read_json(std::string_view text, JsonLibrary library) {
  if (text.size() > kMostBytes) return {.passed_limit = "a body of over 4 MiB"};
  JsonBuilder builder;
  if (!library.parse(with_valid_characters(text), builder)) return {.passed_limit = builder.passed_limit()};
  return {std::move(builder.root())};
}

void JsonWriter::add(std::string_view name, JsonEvent type, std::string_view text) {
  ++count_;
  if (!closers_.empty()) {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
    if (closers_.back() == '}') {
      add_string(name);
      out_ += ':';
    }
  }
  if (type == JsonEvent::kString) {
    add_string(text);
  } else if (type == JsonEvent::kLiteral) {
    out_ += text;
  } else {
    out_ += type == JsonEvent::kObject ? '{' : '[';
    closers_ += type == JsonEvent::kObject ? '}' : ']';
  }
}

void JsonWriter::end() {
  out_ += closers_.back();
  closers_.pop_back();
}

void JsonWriter::add(const Json& value) {
  add(value.name, value.type, value.text);
  for (const Json& child : value.children) add(child);
  if (value.type == JsonEvent::kObject || value.type == JsonEvent::kArray) end();
}

// A call of the library costs more than writing most strings, so it gets only what remains from the first
// control character or invalid byte.
void JsonWriter::add_string(std::string_view text) {
  out_ += '"';
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t printable = ascii::printable_prefix<'"', '\\'>(text.substr(at));
    out_ += text.substr(at, printable);
    at += printable;
    if (at == text.size()) break;
    const auto [value, size] = first_character(text.substr(at));
    if (size == 0 || value < ' ') {
      out_.append(library_.quote(text.substr(at)), 1);  // Without the opening quote.
      return;
    }
    if (value == '"' || value == '\\') out_ += '\\';
    out_ += text.substr(at, size);
    at += size;
  }
  out_ += '"';
}

// An error nests 100 deep at most, with two levels of JSON for each, so its depth needs no check.
bool JsonWriter::within_limits(std::size_t max_bytes) const {
  return count_ <= kMostValues && out_.size() <= (max_bytes != 0 ? max_bytes : kMostBytes);
}

std::string write_json(const Json& value, JsonLibrary library) {
  JsonWriter out(library);
  out.add(value);
  return out.take();
}

}  // namespace upshot::internal::v2
