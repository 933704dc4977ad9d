// The inline part of fail_each_step. testing/audit.h includes this at its end.
#pragma once

#if UPSHOT_INTERNAL_HAS_FORK
#include <unistd.h>
#endif

namespace upshot {
namespace internal::v2 {

// With --coverage, both compilers write their counts out before a call of execv, and nothing else does that
// for every library without also running the program's destructors. This call has no program to run, and so
// fails.
inline void save_coverage() {
#if UPSHOT_INTERNAL_HAS_FORK
  char name[] = "";
  char* const words[] = {name, nullptr};
#if __has_builtin(__builtin_execv)
  __builtin_execv(name, words);  // With -std=c++20, g++ knows the function only by this name.
#else
  execv(name, words);
#endif
#endif
}

template <class F>
testing::Audit audit_of(F& f, const testing::AuditOptions& options, bool forks,
                        std::int64_t limit_in_milliseconds) {
  const auto run = [&](Status& outcome) { outcome = internal::status_in(internal::guard(f, {}), {}); };
  const Action set_up = options.set_up.call;
  const Action check = options.check.call;
  const std::string accepted = options.accepted.string();
  const AuditPlan plan{run,
                       options.set_up.call ? &set_up : nullptr,
                       options.check.call ? &check : nullptr,
                       options.code,
                       accepted.c_str(),
                       forks,
                       limit_in_milliseconds,
                       save_coverage};
  testing::Audit audit;
  audit.clean =
      internal::run_audit(plan, audit.notes, [&](const testing::Step& step) { audit.steps.push_back(step); });
  return audit;
}

}  // namespace internal::v2

template <class F>
testing::Audit testing::fail_each_step(F&& f, Code code) {
  return internal::audit_of(f, {.code = code}, false, 0);
}
template <class F>
testing::Audit testing::fail_each_step(F&& f, const AuditOptions& options) {
  return internal::audit_of(f, options, false, 0);
}

#if UPSHOT_INTERNAL_HAS_FORK
template <class F>
testing::Audit testing::fail_each_step_forked(F&& f, std::chrono::milliseconds limit, Code code) {
  return internal::audit_of(f, {.code = code}, true, limit.count());
}
template <class F>
testing::Audit testing::fail_each_step_forked(F&& f, std::chrono::milliseconds limit,
                                              const AuditOptions& options) {
  return internal::audit_of(f, options, true, limit.count());
}
#endif

}  // namespace upshot
