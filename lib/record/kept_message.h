// The texts that Status::message() returns references to. Each belongs to the newest node of its error.
#pragma once

#include <atomic>
#include <string>

#include "upshot/internal/record.h"

namespace upshot::internal::v2 {

// A node usually keeps one of these. A text that may be incomplete is not final, and the next call builds it
// again. A caller may still refer to the earlier text, so the node keeps them all in a list.
struct KeptMessage {
  std::string text = {};
  std::atomic<bool> is_final = false;
  KeptMessage* older = nullptr;
};

// Frees a whole list.
void free_messages(KeptMessage* newest) noexcept;

}  // namespace upshot::internal::v2
