// The inline part of fail_each_step. testing/audit.h includes this at its end.
#pragma once

#include "upshot/internal/flow/throwing.h"

namespace upshot {
namespace internal::v2 {

template <class F>
testing::Audit audit_of(F& f, Code code, bool forks, std::int64_t limit_in_milliseconds) {
  const auto run = [&](Status& outcome) {
#ifdef __cpp_exceptions
    outcome = internal::status_in(upshot::catching(f), {});
#else
    outcome = internal::status_in(internal::call_for_outcome(f, {}), {});
#endif
  };
  testing::Audit audit;
  audit.clean = internal::run_audit({run, code, forks, limit_in_milliseconds},
                                    [&](const testing::Step& step) { audit.steps.push_back(step); });
  return audit;
}

}  // namespace internal::v2

template <class F>
testing::Audit testing::fail_each_step(F&& f, Code code) {
  return internal::audit_of(f, code, false, 0);
}

#if UPSHOT_INTERNAL_HAS_FORK
template <class F>
testing::Audit testing::fail_each_step_forked(F&& f, std::chrono::milliseconds limit, Code code) {
  return internal::audit_of(f, code, true, limit.count());
}
#endif

}  // namespace upshot
