// Lets fmt::format print a Code, a Status, a Result, a OneOf or a typed error. std::format can print them
// too, if your standard library has it.
//
//   fmt::print(stderr, "cannot start: {}\n", status);  // cannot start: NotFoundError: no tensor x
//
// Each prints as it does with %v, and takes the options of a string, such as {:>20}. This header works with
// whichever of the two libraries is installed, and with the copy of fmt that spdlog bundles. If you have both
// copies of fmt, include the one that you use before this header.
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

#if defined(FMT_FORMAT_H_)
#elif __has_include(<fmt/format.h>)
#include <fmt/format.h>
#elif __has_include(<spdlog/fmt/bundled/format.h>)
#include <spdlog/fmt/fmt.h>
#elif !defined(__cpp_lib_format)
#error "upshot/interop/fmt.h needs fmt, spdlog or std::format"
#endif

#ifdef FMT_FORMAT_H_
template <upshot::internal::Formatted T>
struct fmt::formatter<T, char> : upshot::internal::Formatter<fmt::formatter<fmt::string_view>> {};
#endif

#pragma pop_macro("Status")
