#include "detail.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "attempt.h"
#include "upshot/request.h"

namespace upshot::internal {
namespace {

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

int flags_for(std::string_view domain, std::string_view reason) {
  return is_request(domain, reason) ? kHasRequest : 0;
}
int flags_for(const DetailType& type) {
  return flags_for(or_empty(type.spec.domain), or_empty(type.spec.reason));
}

bool has_name(const Node& node, const ErrorSpec& spec) {
  if (spec.reason == nullptr || !is_named(node)) return false;
  if (holds_object(node)) {
    return or_empty(type_of(node).spec.domain) == spec.domain &&
           or_empty(type_of(node).spec.reason) == spec.reason;
  }
  return text_of(arguments_of(node)[0]) == spec.domain && text_of(arguments_of(node)[1]) == spec.reason;
}

const void* parse_named(const PortableDetail& detail, const DetailType& type, void* optional) {
  std::string_view values[kMaxFields];
  std::string_view* value = values;
  for (const char* names = type.spec.fields; names != nullptr && *names != 0;) {
    const std::string* const text = detail.find(next_name(names));
    if (text == nullptr) return nullptr;
    *value++ = *text;
  }
  return type.parse(values, optional);
}

// The detail in `node` as an object of that type, or null.
const void* read_as(const Node& node, const DetailType& type, void* optional) {
  if (holds_object(node) && same_type(type_of(node), type)) return object_of(node);
  return has_name(node, type.spec) ? parse_named(named_form(node), type, optional) : nullptr;
}

const void* find_in_chain(Rep error, const DetailType& type, Search search, void* optional) {
  if (search == Search::kBest) {
    if (const void* const found = find_in_chain(error, type, Search::kErrorOnly, optional)) return found;
  }
  for (const Node& node : Chain(error)) {
    if (!is_detail(node) || (search == Search::kErrorOnly && !is_the_error(node))) continue;
    if (const void* const found = read_as(node, type, optional)) return found;
  }
  return nullptr;
}

const void* find_anywhere(Rep error, const DetailType& type, Search search, void* optional) {
  for (std::vector<Argument> pending;; pending.pop_back()) {
    const void* const found = find_in_chain(error, type, search, optional);
    if (found != nullptr || search == Search::kErrorOnly) return found;
    if (const Node* const node = members_node(error)) {
      pending.insert(pending.end(), members_in(*node).rbegin(), members_in(*node).rend());
    }
    if (pending.empty()) return nullptr;
    error = pending.back().integer;
  }
}

template <class T>
bool parse_as(std::string_view text, void* number) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  std::memcpy(number, &value, sizeof value);
  return error == std::errc() && end == text.data() + text.size();
}

template <class... Ts>
bool parse_as_sized(std::string_view text, std::size_t size, void* number) {
  return ((sizeof(Ts) == size && parse_as<Ts>(text, number)) || ...);
}

}  // namespace

bool is_request(std::string_view domain, std::string_view reason) noexcept {
  return reason == Request::spec.reason && domain == Request::spec.domain;
}

// g++ gives "... [with E = acme::Name]", and clang "... [E = acme::Name]".
std::string_view type_name(const DetailType& type) noexcept {
  const std::string_view signature = type.signature;
  const std::size_t begin = signature.find("E = ");
  return begin == std::string_view::npos ? signature
                                         : signature.substr(begin + 4, signature.size() - begin - 5);
}

// Each shared library may have its own DetailType, so names decide. A name with "{anonymous}" or
// "(anonymous namespace)" in it is not unique, and such a type is only ever equal by address.
bool same_type(const DetailType& a, const DetailType& b) noexcept {
  if (&a == &b) return true;
  if (a.size != b.size || a.spec.code != b.spec.code || or_empty(a.spec.format) != or_empty(b.spec.format))
    return false;
  return type_name(a) == type_name(b) && type_name(a).find_first_of("({") == std::string_view::npos;
}

PortableDetail named_form(const Node& node) {
  if (!holds_object(node)) {
    const std::span<const Argument> texts = arguments_of(node);
    PortableDetail detail{std::string(text_of(texts[0])), std::string(text_of(texts[1])), {}};
    for (std::size_t i = 2; i < texts.size(); i += 2)
      detail.fields.emplace_back(text_of(texts[i]), text_of(texts[i + 1]));
    return detail;
  }
  const DetailType& type = type_of(node);
  PortableDetail detail{type.spec.domain, type.spec.reason, {}};
  for (const char* names = type.spec.fields; names != nullptr && *names != 0;) {
    detail.fields.emplace_back(next_name(names), "");
  }
  type.fields(object_of(node), {&detail, [](void* self, const char* /*format*/, Arguments values) {
                                  auto field = static_cast<PortableDetail*>(self)->fields.begin();
                                  for (const Argument& value : values) {
                                    Text text(SIZE_MAX);
                                    append(text, "%v", {value});
                                    field++->second =
                                        value.kind == Kind::kText ? text_of(value) : text.view();
                                  }
                                }});
  return detail;
}

void add_named(Status& error, const PortableDetail& detail, bool is_error) {
  std::vector<Argument> texts = {to_argument(detail.domain), to_argument(detail.reason)};
  for (const auto& [name, value] : detail.fields)
    texts.insert(texts.end(), {to_argument(name), to_argument(value)});
  const int flags = flags_for(detail.domain, detail.reason) | (is_error ? kIsError : 0);
  extend(error, head_of(Role::kNamed, Code::Ok, flags), nullptr, texts);
}

UPSHOT_INTERNAL_NOINLINE Rep new_typed(const DetailType& type, const void* object, bool move,
                                       std::source_location origin) noexcept {
  const Head head = head_of(Role::kTyped, type.spec.code, flags_for(type));
  return begin_error(new_object(0, head, type, object, move), origin, UPSHOT_INTERNAL_CALLER);
}

Rep new_detail(Rep inner, const DetailType& type, const void* object, bool move) noexcept {
  return inner != 0 ? new_object(inner, head_of(Role::kDetail, Code::Ok, flags_for(type)), type, object, move)
                    : 0;
}

const void* find_detail(Rep error, const DetailType& type, Search search, void* optional) noexcept {
  const void* found = nullptr;
  attempt([&] { found = find_anywhere(error, type, search, optional); });
  return found;
}

bool parse_number(std::string_view text, Kind kind, std::size_t size, void* number) noexcept {
  switch (kind) {
    case Kind::kBool:
      *static_cast<bool*>(number) = text == "true";
      return text == "true" || text == "false";
    case Kind::kChar:
      return parse_as<char>(text, number);
    case Kind::kSigned:
      return parse_as_sized<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(text, size, number);
    case Kind::kUnsigned:
      return parse_as_sized<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(text, size, number);
    default:
      return kind != Kind::kSigned128 && kind != Kind::kUnsigned128 &&
             parse_as_sized<float, double, long double>(text, size, number);
  }
}

}  // namespace upshot::internal
