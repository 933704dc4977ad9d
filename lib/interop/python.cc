// The part of the Python adapter that is compiled into the library. kSharedToken is defined here and not in a
// header, so that one extension module can find the tokens that another added.
#include <algorithm>
#include <unordered_set>
#include <vector>

#include "interop/system.h"
#include "record/build.h"
#include "upshot/interop/internal/python_record.h"

namespace upshot::internal::v2::python {
namespace {

using SharedToken = std::shared_ptr<Token>;

constinit const ObjectType kSharedToken = foreign_type<SharedToken>();

const Token* token_in(View error) {
  const void* const shared = error.foreign(kSharedToken);
  return shared != nullptr ? static_cast<const SharedToken*>(shared)->get() : nullptr;
}

}  // namespace

void add_token(Status& error, const std::shared_ptr<Token>& token) noexcept {
  add_foreign(error, kSharedToken, &token);
}

const Token* token_of(const Status& error) noexcept { return token_in(View(error)); }

void for_each_token(const Status& error, Callback<const Token&> visit) {
  std::unordered_set<std::uintptr_t> seen;
  for (std::vector<View> pending = {View(error)}; !pending.empty();) {
    const View next = pending.back();
    pending.pop_back();
    if (next.ok() || !seen.insert(next.identity()).second) continue;
    if (const Token* const token = token_in(next)) {
      visit(*token);
      continue;
    }
    pending.push_back(next.cause());
    const std::ptrdiff_t first_member = std::ssize(pending);
    for (Members members(next); !members.done();) pending.push_back(members.take());
    std::reverse(pending.begin() + first_member, pending.end());
  }
}

void add_outside_context(Status& error, std::string_view text) noexcept {
  add_context(error, Source::kOutside, text);
}

UPSHOT_INTERNAL_NOINLINE Status os_error(int number, const char* type, std::string_view text,
                                         const Location& origin) noexcept {
  return error_with_code({number, std::generic_category()}, text.empty() ? "%s%s" : "%s: %s",
                         {to_argument(safe(type)), to_argument(text)}, {origin, UPSHOT_INTERNAL_CALLER});
}

std::error_code error_code_of(const Status& error) noexcept { return to_error_code(error); }

}  // namespace upshot::internal::v2::python
