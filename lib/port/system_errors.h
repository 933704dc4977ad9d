// What the system's error numbers mean, and how they are written for another platform.
#pragma once

#include <system_error>

#include "upshot/code.h"

namespace upshot::internal::v2 {

// For a code of any category. Unknown if it stands for no errno or Windows error that has a Code.
Code code_of_system_error(const std::error_code& code) noexcept;

// A SystemError's fields. Platforms number errnos differently, so between processes they have the numbers of
// Linux on x86 and ARM, and the codes of Windows have a category of their own. A number that the other side
// has no name for keeps its value, in the category kOther.
struct SystemNumber {
  enum : int { kGeneric, kSystem, kOther, kWindows };

  int value;
  int category;
};

SystemNumber number_to_send(SystemNumber local) noexcept;
SystemNumber number_received(SystemNumber sent) noexcept;

}  // namespace upshot::internal::v2
