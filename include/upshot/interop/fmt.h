// Code, Status and OneOf as arguments of fmt::format, and of std::format where there is one.
//
//   fmt::print(stderr, "cannot start: {}\n", status);  // cannot start: NotFoundError: no tensor x
//
// A Code prints its error_name(), and the others their to_string(). Each takes the options of a string,
// such as {:>20}. This header serves whichever of the two libraries is installed.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <string>
#include <string_view>
#include <version>

#include "upshot/interop/internal/formatter.h"

#ifdef __cpp_lib_format
#include <format>

template <upshot::internal::Formatted T>
struct std::formatter<T, char> : upshot::internal::Formatter<std::formatter<std::string_view>> {};
#endif

#if __has_include(<fmt/format.h>) || !defined(__cpp_lib_format)
#include <fmt/format.h>

template <upshot::internal::Formatted T>
struct fmt::formatter<T, char> : upshot::internal::Formatter<fmt::formatter<fmt::string_view>> {};
#endif

#pragma pop_macro("Status")
