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
  std::vector<std::pair<Status, StackTrace>> errors;  // Each with the place where it ended.
  UnreadList* older = nullptr;
};

namespace {

constinit UnreadList* newest_list = nullptr;  // Lock::kAudit guards this pointer and every list.

bool collect(const Status& error, const StackTrace& dropped) {
  const Lock lock(Lock::kAudit);
  if (newest_list != nullptr) newest_list->errors.emplace_back(error, dropped);
  return newest_list != nullptr;
}

void print_unread(const Status& error, const StackTrace& dropped) {
  const Dropper dropper = dropper_in(dropped, {});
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
  const OwnWork own;
  attempt([&] {
    if (!collect(error, dropped)) print_unread(error, dropped);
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

std::vector<std::pair<Status, StackTrace>> collected_in(const UnreadList& list) {
  const OwnWork own;
  const Lock lock(Lock::kAudit);
  return list.errors;
}

void for_each_collected(const UnreadList& list, Callback<const Status&> take) {
  for (const auto& each : collected_in(list)) take(each.first);
}

}  // namespace upshot::internal::v2
