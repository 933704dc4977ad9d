#include "port/type_names.h"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "upshot/stack_trace.h"

namespace upshot {
namespace internal::v2 {
namespace {

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != text.npos; });
}

// In a mangled name, a Z outside any identifier opens a function's scope. An identifier has its length first.
bool has_function_scope(std::string_view mangled) {
  for (std::size_t i = 0; i < mangled.size();) {
    const std::string_view rest = mangled.substr(i);
    std::size_t size = 0;
    const char* const identifier = std::from_chars(rest.data(), rest.data() + rest.size(), size).ptr;
    if (identifier != rest.data()) {
      i += static_cast<std::size_t>(identifier - rest.data()) + std::min(size, rest.size());
    } else if (rest.starts_with("L_Z")) {  // The address of a function or a variable.
      i += 3;
    } else if (rest.size() > 1 && rest[0] == 'L' && rest[1] >= 'a' && rest[1] <= 'z') {  // A number, up to E.
      i += std::min(rest.find('E'), rest.size());
    } else if (rest[0] == 'L') {  // An enum's value, whose digits would pass for a length.
      return rest.find('Z') != rest.npos;
    } else if (rest.size() > 2 && (rest[0] == 'S' || rest[0] == 'A') &&
               (rest[2] == '_' || (rest[1] >= '0' && rest[1] <= '9'))) {  // An index or a bound, up to _.
      i += std::min(rest.find('_'), rest.size());
    } else if (rest[0] == 'Z') {
      return true;
    } else {
      ++i;
    }
  }
  return false;
}

}  // namespace

// g++ gives "... [with E = acme::Name]", and clang "... [E = acme::Name]".
std::string_view type_in_signature(std::string_view signature) noexcept {
  const std::size_t begin = signature.find("E = ");
  return begin == signature.npos ? signature : signature.substr(begin + 4, signature.size() - begin - 5);
}

bool is_private_name(std::string_view spelling) noexcept {
  return has_any(spelling, {"{anonymous}", "(anonymous ", "(unnamed ", "<unnamed ", "(lambda ", "<lambda(",
                            ")::", " const::"});
}

bool is_private_name(const std::type_info& type) noexcept {
  return has_any(type.name(), {"_GLOBAL__N", "$_", "._", "L_ZL"}) || has_function_scope(type.name());
}

std::string current_exception_type() {
  std::string name = demangle(abi::__cxa_current_exception_type()->name());
#ifdef _LIBCPP_VERSION
  // Removes libc++'s inline namespaces, which programs never write.
  for (const std::string_view hidden : {"__1::", "__ndk1::", "__2::", "__fs::"}) {
    const std::string spelled = "std::" + std::string(hidden);
    for (std::size_t at = 0; (at = name.find(spelled, at)) != std::string::npos;) {
      name.replace(at, spelled.size(), "std::");
    }
  }
  constexpr std::string_view kWrapper = "std::__nested<";
#else
  constexpr std::string_view kWrapper = "std::_Nested_exception<";
#endif
  if (!name.starts_with(kWrapper)) return name;
  return name.substr(kWrapper.size(), name.find_last_not_of(' ', name.size() - 2) + 1 - kWrapper.size());
}

}  // namespace internal::v2

std::string demangle(std::string_view name) {
  std::string mangled(name);
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable != nullptr ? readable.get() : mangled;
}

}  // namespace upshot
