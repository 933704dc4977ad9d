// Each program and shared library has its own descriptor (a DetailType) for a type. This file decides whether
// two descriptors are of the same type. A wrong "same" would read an object as another type, so any doubt
// counts as "different". A named type is then still found, by its domain, reason and field names.
#include <cstring>

#include "port/type_names.h"
#include "record/detail.h"

namespace upshot::internal::v2 {
namespace {

bool same_text(const char* a, const char* b) {
  return a == b || (a != nullptr && b != nullptr && std::strcmp(a, b) == 0);
}

bool same_spec(const ErrorSpec& a, const ErrorSpec& b) {
  return a.code == b.code && same_text(a.format, b.format) && same_text(a.domain, b.domain) &&
         same_text(a.reason, b.reason) && same_text(a.fields, b.fields);
}

// A mangled name is exact, and the same from every compiler. The name as a compiler spells it in source form
// is neither, so it is used only if one side has no RTTI.
bool same_name(const DetailType& a, const DetailType& b) {
  if (a.info != nullptr && b.info != nullptr) {
    return a.info == b.info || (same_text(a.info->name(), b.info->name()) && !is_private_name(*a.info));
  }
  const std::type_info* const info = a.info != nullptr ? a.info : b.info;
  return name_of(a) == name_of(b) && !is_private_name(name_of(a)) &&
         (info == nullptr || !is_private_name(*info));
}

}  // namespace

std::string_view name_of(const DetailType& type) noexcept { return type_in_signature(type.signature); }

bool same_type(const DetailType& a, const DetailType& b) noexcept {
  if (a.module == b.module) return &a == &b;
  return a.size == b.size && a.alignment == b.alignment && a.layout == b.layout &&
         same_spec(a.spec, b.spec) && same_name(a, b);
}

}  // namespace upshot::internal::v2
