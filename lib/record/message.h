// The texts that a message is made of: contexts + own text + hints + what also() added.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/node.h"
#include "record/view.h"

namespace upshot::internal::v2 {

inline constexpr std::string_view kAfterContext = ": ";
inline constexpr std::string_view kBetweenParts = "; ";  // Between members, and between hints.
inline constexpr std::string_view kBeforeHints = " (";
inline constexpr std::string_view kAfterHints = ")";

// Whether the root is a join whose text is that of its members.
inline bool speaks_through_members(Rep root) noexcept {
  return has_role(root, Role::kJoin) && node_of(root)->format == nullptr;
}

// The own text of any other root, or of a bare code.
std::string root_text(Rep root);

// The kAlso layers of an error, oldest first; and what one of them adds to the message.
std::vector<const Node*> alsos_of(Rep error);
std::string also_text(const Node& also);

// The whole message, or as much of it as `out` takes.
void write_message(Text& out, Rep error);

// What View::message() gives, into an empty Text that has the limit of a message.
void write_whole_message(Text& out, Rep error, MessageParts parts) noexcept;

// Whether this thread is inside the printing of a typed error, or of what also() added.
bool is_printing() noexcept;

}  // namespace upshot::internal::v2
