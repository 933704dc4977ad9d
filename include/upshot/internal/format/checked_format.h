// The class behind upshot::Format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string_view>
#include <type_traits>

#include "upshot/internal/format/syntax.h"
#include "upshot/location.h"

namespace upshot::internal {
namespace v2 {

// These are not constexpr, so calling one while compiling is an error, and its name is the diagnostic.
void format_has_a_malformed_conversion();
void format_may_not_use_percent_n();
void format_mixes_positions_with_plain_conversions();
void format_has_too_few_arguments();
void format_has_too_many_arguments();
void format_is_printf_style(const char* cure);

template <class T>
concept RunTimeText =
    std::is_convertible_v<T, std::string_view> && !std::is_null_pointer_v<std::remove_cvref_t<T>> &&
    !(std::is_array_v<std::remove_reference_t<T>> && std::is_const_v<std::remove_reference_t<T>>);

}  // namespace v2

template <std::size_t Count>
struct CheckedFormat {
  // The two values of `form` that stand for a literal. Any other value is the size of run-time text.
  static constexpr std::uint32_t kLiteral = UINT32_MAX;
  static constexpr std::uint32_t kPartialLiteral = UINT32_MAX - 1;  // See FormatCheck.

  template <std::size_t N>
  consteval CheckedFormat(const char (&format)[N],
                          std::source_location call = std::source_location::current())
      : text(format), where(call) {
    const FormatCheck check = internal::check_format(format, Count);
    if (check.fault == FormatFault::kMalformed) format_has_a_malformed_conversion();
    if (check.fault == FormatFault::kPercentN) format_may_not_use_percent_n();
    if (check.fault == FormatFault::kMixedPositions) format_mixes_positions_with_plain_conversions();
    if (check.fault == FormatFault::kTooFew) format_has_too_few_arguments();
    if (check.fault == FormatFault::kTooMany) format_has_too_many_arguments();
    if (check.fault == FormatFault::kBraces) format_is_printf_style("write %v in place of {}");
    form = check.partial ? kPartialLiteral : kLiteral;
  }

  template <RunTimeText T>
  CheckedFormat(T&& given, std::source_location call = std::source_location::current()) noexcept
      : where(call) {
    static_assert(Count == 0, "a format with arguments must be a literal: pass run-time text through %s");
    using Type = std::remove_cvref_t<T>;
    std::string_view view;
    if constexpr (std::is_array_v<Type>) {
      view = std::string_view(given, std::extent_v<Type>);
      view = view.substr(0, view.find('\0'));
    } else if constexpr (std::is_pointer_v<Type>) {
      view = given != nullptr ? given : "(null)";
    } else {
      view = given;
    }
    text = view.data();
    form = static_cast<std::uint32_t>(view.size() < kPartialLiteral ? view.size() : kPartialLiteral - 1);
  }

  constexpr bool is_verbatim() const noexcept { return Count == 0 && form < kPartialLiteral; }
  constexpr std::string_view verbatim() const noexcept { return {text, std::size_t{form}}; }

  // There are few data members, because each one costs an unoptimised caller code.
  const char* text = nullptr;
  Location where;
  std::uint32_t form = 0;  // kLiteral, kPartialLiteral, or the size of run-time text.
};

}  // namespace upshot::internal
