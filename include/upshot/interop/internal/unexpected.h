// The error inside a std::expected.
#pragma once

#include <source_location>

#include "upshot/internal/flow/operand.h"

namespace upshot::internal::v2 {

template <class E>
concept UsableError = ErrorType<E> || Foreign<E>;

// A std::unexpected is a failure even if what it holds is OK.
template <UsableError E>
constexpr auto unexpected_error(const E& error, [[maybe_unused]] std::source_location origin) {
  if constexpr (ClosedError<E>) {
    return error;
  } else {
    return internal::as_error(internal::status_in(error, origin), origin);
  }
}

}  // namespace upshot::internal::v2
