// The class behind upshot::Format.
#pragma once

#include <cstddef>
#include <source_location>
#include <string_view>
#include <type_traits>

#include "upshot/internal/format/syntax.h"
#include "upshot/location.h"

namespace upshot::internal {
namespace v1 {

// Calling one of these while compiling is the error, and its name is the diagnostic.
void format_has_a_malformed_conversion();
void format_may_not_use_percent_n();
void format_mixes_positions_with_plain_conversions();
void format_has_too_few_arguments();
void format_has_too_many_arguments();

template <class T>
concept RunTimeText =
    std::is_convertible_v<T, std::string_view> && !std::is_null_pointer_v<std::remove_cvref_t<T>> &&
    !(std::is_array_v<std::remove_reference_t<T>> && std::is_const_v<std::remove_reference_t<T>>);

}  // namespace v1

template <std::size_t Count>
struct CheckedFormat {
  template <std::size_t N>
  consteval CheckedFormat(const char (&format)[N],
                          std::source_location call = std::source_location::current())
      : literal(format), where(call) {
    const FormatCheck check = internal::check_format(format, Count);
    if (check.fault == FormatFault::kMalformed) format_has_a_malformed_conversion();
    if (check.fault == FormatFault::kPercentN) format_may_not_use_percent_n();
    if (check.fault == FormatFault::kMixedPositions) format_mixes_positions_with_plain_conversions();
    if (check.fault == FormatFault::kTooFew) format_has_too_few_arguments();
    if (check.fault == FormatFault::kTooMany) format_has_too_many_arguments();
    partial = check.partial;
  }

  template <RunTimeText T>
  CheckedFormat(T&& text, std::source_location call = std::source_location::current()) noexcept
      : where(call) {
    static_assert(Count == 0, "a format with arguments must be a literal: pass run-time text through %s");
    using Type = std::remove_cvref_t<T>;
    if constexpr (std::is_array_v<Type>) {
      verbatim = std::string_view(text, std::extent_v<Type>);
      verbatim = verbatim.substr(0, verbatim.find('\0'));
    } else if constexpr (std::is_pointer_v<Type>) {
      verbatim = text != nullptr ? text : "(null)";
    } else {
      verbatim = text;
    }
  }

  const char* literal = nullptr;  // Null for run-time text.
  std::string_view verbatim;
  Location where;
  bool partial = false;  // See FormatCheck.
};

}  // namespace upshot::internal
