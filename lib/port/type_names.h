// The names of types, as the compiler and its runtime give them. demangle() is in type_names.cc too.
#pragma once

#include <string>
#include <string_view>
#include <typeinfo>

namespace upshot::internal::v2 {

// Returns the name of the type E, such as "acme::Name", given the __PRETTY_FUNCTION__ of a function template
// whose parameter is E.
std::string_view type_in_signature(std::string_view signature) noexcept;

// Whether another module could have a different type of the same name, as it can where the name involves
// an unnamed namespace, a lambda or a class inside a function.
bool is_private_name(std::string_view spelling) noexcept;
bool is_private_name(const std::type_info& type) noexcept;

// Names the type of the exception being handled, without the wrapper that std::throw_with_nested adds.
std::string current_exception_type();

}  // namespace upshot::internal::v2
