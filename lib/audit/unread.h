// Reports errors that were destroyed before anyone read them.
#pragma once

#include <utility>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

// Gives the error to the newest UnreadErrors that is alive. If there is none, writes its report to stderr.
void report_unread(const Status& error, const StackTrace& dropped) noexcept;

// Each error that the list has collected, with the place where it ended.
std::vector<std::pair<Status, StackTrace>> collected_in(const UnreadList& list);

}  // namespace upshot::internal::v2
