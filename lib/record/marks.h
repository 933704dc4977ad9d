// The audit's record of which errors have been read. A mark is a flag in a node that says so.
//
// Reading an error marks every error inside it. So when an error is extended, joined or made a cause, it is
// enough to read the new error. Adding a hop, a stack trace or an origin does not count as making a new
// error.
#pragma once

#include <atomic>
#include <string_view>

#include "record/view.h"

namespace upshot::internal::v2 {

UPSHOT_INTERNAL_HIDDEN extern constinit std::atomic<bool> marks_are_kept;

// Every function of the library through which a user reads an error calls one of these two.
inline void note_reading(const Status& error) noexcept {
  if (marks_are_kept.load(std::memory_order_relaxed)) [[unlikely]] {
    mark_read(StatusAccess::rep(error));
  }
}

inline View reading(const Status& error) noexcept {
  note_reading(error);
  return View(error);
}

// Whether dropping this reference destroys an error that nobody has read. An error in a field of a typed
// error does not count when that typed error is destroyed, since only the outer one has to be read.
bool ends_unread(Rep node) noexcept;

// These three search the whole error, including its causes, its members and the errors that also() added.
const void* find_foreign(const Status& error, const ObjectType& type) noexcept;
bool holds_named(const Status& error, std::string_view domain, std::string_view reason);
bool holds_outside_text(const Status& error);

}  // namespace upshot::internal::v2
