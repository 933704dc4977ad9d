#include "text/enumerator.h"

namespace upshot::internal::v2 {

// The signature lists the values in order. g++ writes "Values = {ns::Dtype::F32, (ns::Dtype)1}]", and clang
// the same between < and >. The name of the enum may itself have commas, inside brackets.
std::string_view enumerator_name(const Argument& enumerator) noexcept {
  const std::string_view signature = static_cast<const char*>(enumerator.pointer);
  std::size_t begin = signature.find('=') + 3;
  std::size_t end = begin;
  for (std::uint32_t index = 0, depth = 0; end < signature.size(); ++end) {
    const char c = signature[end];
    const bool closes = c == ')' || c == '>' || c == '}';
    if (depth == 0 && (closes || c == ',')) {
      // A bracket that closes too early is part of a name, such as that of an operator> around a local enum.
      if (closes && end + 2 != signature.size()) return {};
      if (index++ == enumerator.size) break;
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

}  // namespace upshot::internal::v2
