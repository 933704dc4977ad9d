// What the formatters of fmt and of std::format share.
#pragma once

#include <type_traits>

#include "upshot/result.h"

namespace upshot::internal {

// The types that get Upshot's formatter. A typed error with its own format_as() is left out, so that fmt
// still uses that function.
template <class T>
concept Formatted = std::is_same_v<T, Code> || OpenError<T> || kIsSet<T> || PrintableResult<T> ||
                    (TypedError<T> && !requires(const T& error) { format_as(error); });

// StringFormatter is the formatter for strings of fmt or of the standard library. It parses the options.
template <class StringFormatter>
struct Formatter : StringFormatter {
  template <class T, class Context>
  auto format(const T& value, Context& context) const {
    if constexpr (std::is_same_v<T, Code>) {
      return StringFormatter::format(upshot::error_name(value), context);
    } else if constexpr (kIsResult<T>) {
      return StringFormatter::format(internal::text_of_result(value), context);
    } else if constexpr (TypedError<T>) {
      return StringFormatter::format(upshot::format("%v", value), context);
    } else {
      return StringFormatter::format(value.to_string(), context);
    }
  }
};

}  // namespace upshot::internal
