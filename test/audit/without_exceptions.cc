// The audit in a program that has no exceptions or RTTI.
#include "upshot/testing/audit.h"

namespace {

upshot::Result<int> half(int x) {
  UPSHOT_ENSURE_EQ(x % 2, 0);
  return x / 2;
}

}  // namespace

int main() {
  using namespace upshot::testing;
  const UnreadErrors unread;
  const Audit returned = fail_each_step([] { return half(2); });
  const Audit swallowed =
      fail_each_step([] { [[maybe_unused]] const upshot::Result<int> dropped = half(2); });
  return returned.count(Fate::Returned) == 1 && swallowed.count(Fate::Swallowed) == 1 &&
                 unread.errors().size() == 1
             ? 0
             : 1;
}
