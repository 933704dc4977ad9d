// The type of the `set_up` and the `check` of an audit.
#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "upshot/internal/flow/guard.h"

namespace upshot::internal {

// Holds nothing, or a function that takes no arguments.
struct AuditAction {
  AuditAction() = default;

  template <class F>
    requires std::is_invocable_v<F&>
  AuditAction(F f)
      : call([f = std::move(f)](Status& outcome) mutable {
          outcome = internal::status_in(internal::guard(f, {}), {});
        }) {
    static_assert(VoidOrOutcome<std::invoke_result_t<F&>>,
                  "the audit would drop this value, which may mean failure: return a Status, or nothing");
  }

  std::function<void(Status&)> call;
};

}  // namespace upshot::internal
