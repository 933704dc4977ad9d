#include "wire/renumber.h"

#include "upshot/interop/system.h"
#include "wire/tree.h"

namespace upshot::internal::v2 {

std::optional<PortableDetail> renumbered(const PortableDetail& detail,
                                         SystemNumber (*change)(SystemNumber) noexcept) {
  if (!is_own(detail, SystemError::spec.reason)) return std::nullopt;
  const auto field = [&](std::string_view name, int& number) {
    const std::string* const text = detail.find(name);
    return text != nullptr && parse_number(*text, Kind::kSigned, sizeof number, &number);
  };
  SystemNumber number{};
  if (!field("value", number.value) || !field("category", number.category)) return std::nullopt;
  number = change(number);
  PortableDetail changed = detail;
  for (auto& [name, text] : changed.fields) {
    if (name == "value") text = std::to_string(number.value);
    if (name == "category") text = std::to_string(number.category);
  }
  return changed;
}

}  // namespace upshot::internal::v2
