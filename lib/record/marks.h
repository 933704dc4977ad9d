// Which errors have been read, for the audit. Reading an error marks all that it holds, so one that was
// extended, joined or made a cause has handed its duty to the new one. A layer that is only a trace makes no
// new error.
#pragma once

#include <atomic>
#include <string_view>

#include "upshot/status.h"

namespace upshot::internal::v2 {

UPSHOT_INTERNAL_HIDDEN extern constinit std::atomic<bool> marks_are_kept;

// For each function of the library by which a user reads an error.
inline void note_reading(const Status& error) noexcept {
  if (marks_are_kept.load(std::memory_order_relaxed)) [[unlikely]] {
    mark_read(StatusAccess::rep(error));
  }
}

// Whether the error will end unread with this reference. One in the field of a typed error has handed its
// duty to that one.
bool ends_unread(Rep node) noexcept;

// These two look in the whole error: in causes, joined errors and what also() added too.
const void* find_foreign(const Status& error, const ObjectType& type) noexcept;
bool holds_named(const Status& error, std::string_view domain, std::string_view reason);

}  // namespace upshot::internal::v2
