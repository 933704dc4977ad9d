// What the system's error numbers mean, and how they are written for another platform.
#pragma once

#include <system_error>

#include "upshot/code.h"

namespace upshot::internal::v2 {

// Takes an error_code of any category. Returns Unknown unless it stands for an errno or a Windows error that
// has a Code.
Code code_of_system_error(const std::error_code& code) noexcept;

// The fields of a SystemError. Platforms number errnos differently, so an errno is sent with the number that
// it has on Linux for x86 and ARM. A Windows error is sent in the category kWindows. A number that cannot be
// translated keeps its value, and gets the category kOther.
struct SystemNumber {
  enum : int { kGeneric, kSystem, kOther, kWindows };

  int value;
  int category;
};

SystemNumber number_to_send(SystemNumber local) noexcept;
SystemNumber number_received(SystemNumber sent) noexcept;

}  // namespace upshot::internal::v2
