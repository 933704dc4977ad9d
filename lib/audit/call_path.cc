#include "audit/call_path.h"

#include <algorithm>
#include <atomic>

#include "record/stack.h"

namespace upshot::internal::v2 {
namespace {

constinit std::atomic<const void*> end_of_paths = nullptr;

}  // namespace

UPSHOT_INTERNAL_NOINLINE void call_at_end_of_paths(const Action& run, Status& outcome) {
  end_of_paths = UPSHOT_INTERNAL_CALLER;
  run(outcome);
}

CallPath::CallPath(const void* caller) {
  for (bool is_cut = true; is_cut;) {
    addresses_.resize(std::max<std::size_t>(128, 4 * addresses_.size()));
    Unwinding unwinding{addresses_, caller};
    unwind(unwinding);
    addresses_.resize(unwinding.size);
    is_cut = unwinding.cut;
    loads_ = unwinding.loads;
  }
  if (const void* const end = end_of_paths) {
    const void* const last_call = Unwinding::code_at(reinterpret_cast<std::uintptr_t>(end)) - 1;
    addresses_.erase(std::ranges::find(addresses_, last_call), addresses_.end());
  }
}

std::uint64_t CallPath::key() const {
  std::vector<const void*> calls = addresses_;
  std::ranges::sort(calls);
  calls.erase(std::ranges::unique(calls).begin(), calls.end());
  std::uint64_t key = 0;
  for (const void* const call : calls) key = mix(key, reinterpret_cast<std::uintptr_t>(call));
  return key;
}

StackTrace CallPath::trace() const noexcept { return StackAccess::of(addresses_, loads_); }

}  // namespace upshot::internal::v2
