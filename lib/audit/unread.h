// Errors that ended unread.
#pragma once

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

// Gives one to the newest UnreadErrors, or else writes its report to stderr.
void report_unread(const Status& error, const StackTrace& dropped) noexcept;

}  // namespace upshot::internal::v2
