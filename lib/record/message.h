// The one writer of messages: the contexts, the error's own text, the hints, and then what also() added.
#pragma once

#include "record/node.h"
#include "record/view.h"

namespace upshot::internal::v2 {

// Whether the root is a join whose text is that of its members.
inline bool speaks_through_members(Rep root) noexcept {
  return has_role(root, Role::kJoin) && node_of(root)->format == nullptr;
}

// Writes as much of the message as `out` takes. Each of its parts is cut at the limit of a message.
void write_message(Text& out, Rep error, MessageParts parts);

// Writes what View::message() gives. `out` is empty, and has the limit of a message.
void write_fitted_message(Text& out, Rep error, MessageParts parts) noexcept;

// Whether this thread is inside the printing of a typed error, or of what also() added.
bool is_printing() noexcept;

}  // namespace upshot::internal::v2
