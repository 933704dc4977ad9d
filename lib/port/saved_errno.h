#pragma once

#include <cerrno>

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2 {

// Puts errno back at the end of a scope. A program may log an error before it looks at errno.
class SavedErrno {
 public:
  SavedErrno() = default;
  SavedErrno(const SavedErrno&) = delete;
  SavedErrno& operator=(const SavedErrno&) = delete;
  ~SavedErrno() { errno = number_; }

 private:
  int number_ = errno;
};

}  // namespace upshot::internal::v2
