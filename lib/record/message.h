// The one place that writes messages. A message is the contexts, the error's own text, the hints, and then
// the errors that also() added.
#pragma once

#include "record/node.h"
#include "record/view.h"

namespace upshot::internal::v2 {

// Whether the root is a join with no message of its own, so that its members supply the text.
inline bool has_text_of_members(Rep root) noexcept {
  return has_role(root, Role::kJoin) && node_of(root)->format == nullptr;
}

// Writes as much of the message as fits in `out`. Each part, such as one context, is cut at kMaxMessage.
void write_message(Text& out, Rep error, MessageParts parts);

// Writes the text that View::message() returns. `out` must be empty, with kMaxMessage as its limit.
void write_fitted_message(Text& out, Rep error, MessageParts parts) noexcept;

// Whether this thread is in the middle of printing a typed error, or an error that also() added.
bool is_printing() noexcept;

}  // namespace upshot::internal::v2
