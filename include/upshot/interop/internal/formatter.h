// What the formatters of fmt and of std::format share.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <type_traits>

#include "upshot/one_of.h"
#include "upshot/status.h"

namespace upshot::internal {

template <class T>
concept Formatted = std::is_same_v<T, Code> || OpenError<T> || kIsSet<T>;

// Its base is that library's own formatter of strings, which reads the options.
template <class StringFormatter>
struct Formatter : StringFormatter {
  template <class T, class Context>
  auto format(const T& value, Context& context) const {
    if constexpr (std::is_same_v<T, Code>) {
      return StringFormatter::format(upshot::error_name(value), context);
    } else {
      return StringFormatter::format(value.to_string(), context);
    }
  }
};

}  // namespace upshot::internal

#pragma pop_macro("Status")
