#include "audit/unread.h"

#include <cstdio>
#include <vector>

#include "audit/dropped.h"
#include "audit/run.h"
#include "port/lock.h"
#include "record/marks.h"
#include "text/text.h"

namespace upshot::internal::v2 {

struct UnreadList {
  std::vector<Status> errors;
  UnreadList* older = nullptr;
};

namespace {

constinit UnreadList* newest_list = nullptr;  // Lock::kAudit guards this pointer and every list.

bool collect(const Status& error) {
  const Lock lock(Lock::kAudit);
  if (newest_list != nullptr) newest_list->errors.push_back(error);
  return newest_list != nullptr;
}

void print_unread(const Status& error, const StackTrace& dropped) {
  const Dropper dropper = dropper_in(dropped);
  Text text(SIZE_MAX);
  text.append("upshot: nobody read this error");
  if (!dropper.function.empty()) append_escaped(text, ", which ended in " + dropper.function);
  if (!dropper.place.empty()) append_escaped(text, " at " + dropper.place);
  text.append("\n");
  text.append(error.report());
  std::fwrite(text.view().data(), 1, text.view().size(), stderr);
}

}  // namespace

void report_unread(const Status& error, const StackTrace& dropped) noexcept {
  mark_read(StatusAccess::rep(error));
  attempt([&] {
    if (!collect(error)) print_unread(error, dropped);
  });
}

UPSHOT_INTERNAL_NOINLINE void release_audited(Rep node) noexcept {
  const Dropping dropping(UPSHOT_INTERNAL_CALLER);
  const Status error = StatusAccess::adopt(node);
  if (!ends_unread(node)) return;
  note_unread_drop(error);
  report_unread(error, Dropping::stack());
}

UnreadList* start_collecting() noexcept {
  auto* const list = new UnreadList;  // NOLINT(bugprone-unhandled-exception-at-new)
  const Lock lock(Lock::kAudit);
  list->older = std::exchange(newest_list, list);
  return list;
}

void stop_collecting(UnreadList* list) noexcept {
  {
    const Lock lock(Lock::kAudit);
    UnreadList** link = &newest_list;
    while (*link != list) link = &(*link)->older;
    *link = list->older;
  }
  delete list;
}

void for_each_collected(const UnreadList& list, Callback<const Status&> take) {
  std::vector<Status> errors;
  {
    const Lock lock(Lock::kAudit);
    errors = list.errors;
  }
  for (const Status& error : errors) take(error);
}

}  // namespace upshot::internal::v2
