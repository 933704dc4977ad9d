#include "text/enumerator.h"

namespace upshot::internal::v2 {
namespace {

// The signature lists the values in order. g++ writes "Values = {ns::Dtype::F32, (ns::Dtype)1}]", and clang
// the same between < and >. The name of the enum may itself have commas, inside brackets.
std::string_view find_enumerator(std::string_view signature, std::uint32_t number) noexcept {
  std::size_t begin = signature.find('=') + 3;
  std::size_t end = begin;
  for (std::uint32_t index = 0, depth = 0; end < signature.size(); ++end) {
    const char c = signature[end];
    const bool closes = c == ')' || c == '>' || c == '}';
    if (depth == 0 && (closes || c == ',')) {
      // A bracket that closes too early is part of a name, such as that of an operator> around a local enum.
      if (closes && end + 2 != signature.size()) return {};
      if (index++ == number) break;
      begin = end + 1;
    } else if (closes) {
      --depth;
    } else if (c == '(' || c == '<' || c == '{') {
      ++depth;
    }
  }
  if (end >= signature.size()) return {};
  const std::string_view value = signature.substr(begin, end - begin);
  const std::size_t last = value.find_last_of(":)");
  return last != std::string_view::npos && value[last] == ':' ? value.substr(last + 1) : "";
}

}  // namespace

std::string_view enumerator_name(const Argument& enumerator) noexcept {
  if (enumerator.element == 1) return static_cast<const char*>(enumerator.pointer);
  auto& names = *static_cast<EnumNames*>(const_cast<void*>(enumerator.pointer));
  // The offset of the name times 256, plus its size. Threads that race here store the same number.
  std::uint32_t found = __atomic_load_n(&names.found[enumerator.size], __ATOMIC_RELAXED);
  if (found == 0) {
    const std::string_view name = find_enumerator(names.signature, enumerator.size);
    const std::size_t offset = name.empty() ? 1 : static_cast<std::size_t>(name.data() - names.signature);
    if (name.size() >= 256 || offset >= 1U << 24) return name;
    found = static_cast<std::uint32_t>(offset << 8 | name.size());
    __atomic_store_n(&names.found[enumerator.size], found, __ATOMIC_RELAXED);
  }
  return {names.signature + (found >> 8), found & 255};
}

}  // namespace upshot::internal::v2
