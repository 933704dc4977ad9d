#include "record/detail.h"

#include "upshot/request.h"

namespace upshot::internal::v2 {

bool is_request(std::string_view domain, std::string_view reason) noexcept {
  return reason == Request::spec.reason && domain == Request::spec.domain;
}

bool is_request(const Node& node) noexcept {
  if (!holds_object(node)) return is_request(text_of(arguments_of(node)[0]), text_of(arguments_of(node)[1]));
  return is_named(node) && is_request(type_of(node).spec.domain, type_of(node).spec.reason);
}

NamedDetail named_form(const Node& node) {
  if (!holds_object(node)) {
    const std::span<const Argument> texts = arguments_of(node);
    NamedDetail detail{std::string(text_of(texts[0])), std::string(text_of(texts[1])), {}};
    detail.fields.reserve(texts.size() / 2 - 1);
    for (std::size_t i = 2; i < texts.size(); i += 2) {
      detail.fields.emplace_back(text_of(texts[i]), text_of(texts[i + 1]));
    }
    return detail;
  }
  const DetailType& type = type_of(node);
  NamedDetail detail{type.spec.domain, type.spec.reason, {}};
  type.fields(object_of(node), [&](Arguments values) {
    const char* names = type.spec.fields;
    detail.fields.reserve(values.size());
    for (const Argument& value : values) {
      Text number(SIZE_MAX);
      if (value.kind != Kind::kText) append(number, "%v", {value});
      detail.fields.emplace_back(next_name(names),
                                 value.kind == Kind::kText ? text_of(value) : number.finish());
    }
  });
  return detail;
}

}  // namespace upshot::internal::v2
