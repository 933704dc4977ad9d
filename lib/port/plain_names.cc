#include "port/plain_names.h"

#include <algorithm>

namespace upshot::internal::v2 {
namespace {

// Each of these templates derives from its one argument, and is thrown in place of it.
constexpr std::string_view kExceptionWrappers[] = {
    "std::_Nested_exception<",
    "std::__nested<",
    "boost::wrapexcept<",
    "boost::exception_detail::clone_impl<",
    "boost::exception_detail::error_info_injector<",
    "boost::exception_detail::current_exception_std_exception_wrapper<",
};

std::string_view unwrapped(std::string_view name) {
  while (name.ends_with('>')) {
    const auto* const wrapper = std::ranges::find_if(
        kExceptionWrappers, [&](std::string_view each) { return name.starts_with(each); });
    if (wrapper == std::end(kExceptionWrappers)) break;
    name = name.substr(wrapper->size(), name.size() - wrapper->size() - 1);
    if (name.ends_with(' ')) name.remove_suffix(1);
  }
  return name;
}

// Returns the index of the opening quote of the literal whose closing quote is at `end`.
std::size_t opening_quote(std::string_view name, std::size_t end) {
  for (std::size_t i = end; i-- > 1;) {
    if (name[i] == name[end] && name[i - 1] != '\\') return i;
  }
  return 0;
}

// Drops template arguments, ABI tags, and every scope up to and including the last one that is a function or
// has no name. The name is read backwards, because a function's name, such as operator<, may have unpaired
// brackets.
std::string named_scopes(std::string_view name) {
  std::string kept;
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    const char c = name[i];
    if (c == '\'' || c == '"') {
      i = opening_quote(name, i);
    } else if (c == '>' || c == ']') {
      ++depth;
    } else if (c == '<' || c == '[') {
      --depth;
    } else if (depth == 0 && (c == ')' || c == '}')) {
      kept.resize(std::min(kept.rfind("::"), kept.size()));
      break;
    } else if (depth == 0) {
      kept += c;
    }
  }
  std::ranges::reverse(kept);
  return kept;
}

}  // namespace

std::string plain_type_name(std::string_view spelling) {
  const std::string name = named_scopes(spelling);
  return name.substr(name.rfind(':') + 1);
}

std::string plain_exception_name(std::string_view demangled) {
  std::string name = named_scopes(unwrapped(demangled));
  // The inline namespaces of standard libraries have reserved names.
  for (std::size_t begin = 0, end = 0; (end = name.find("::", begin)) != std::string::npos;) {
    if (name[begin] == '_') {
      name.erase(begin, end + 2 - begin);
    } else {
      begin = end + 2;
    }
  }
  // The streams of libstdc++ throw a class of their own.
  return name == "std::__ios_failure" ? "std::ios_base::failure" : name;
}

}  // namespace upshot::internal::v2
