// A handle points to an upshot_status. If there was no memory for one, the handle is the number of the code,
// cast to a pointer.
#include "upshot/interop/c.h"

#include <cstdint>
#include <new>
#include <string>

#include "record/view.h"

struct upshot_status {
  upshot::Status error;
  std::string message;  // Built in advance, so that readers need no lock.
};

namespace upshot {
namespace {

std::uintptr_t word_of(const upshot_status* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

bool is_allocated(const upshot_status* handle) { return word_of(handle) >= internal::kCodeCount; }

}  // namespace

upshot_status* to_c(const Status& status) noexcept {
  if (status.ok()) return nullptr;
  std::string message = internal::View(status).message();
  const bool is_valid = internal::attempt([&] {
    internal::make_valid_utf8(message);
    internal::escape_zero_bytes(message);
  });
  auto* const handle =
      is_valid ? new (std::nothrow) upshot_status{status.detached(), std::move(message)} : nullptr;
  return handle != nullptr ? handle
                           : reinterpret_cast<upshot_status*>(static_cast<std::uintptr_t>(status.code()));
}

Status from_c(upshot_status* handle) noexcept {
  if (!is_allocated(handle)) {
    return internal::StatusAccess::adopt(internal::bare_error(static_cast<Code>(word_of(handle))));
  }
  Status error = std::move(handle->error);
  delete handle;
  return error;
}

}  // namespace upshot

UPSHOT_INTERNAL_API upshot_status* upshot_status_create(int code, const char* text) {
  const char* const message = text != nullptr ? text : "";
  return upshot::to_c(upshot::Status(static_cast<upshot::Code>(code), {message, std::source_location()}));
}

UPSHOT_INTERNAL_API int upshot_status_code(const upshot_status* status) {
  return upshot::is_allocated(status) ? static_cast<int>(status->error.code())
                                      : static_cast<int>(upshot::word_of(status));
}

UPSHOT_INTERNAL_API const char* upshot_status_message(const upshot_status* status) {
  if (upshot::is_allocated(status)) return status->message.c_str();
  return status != nullptr ? "(no memory for the message)" : "";
}

UPSHOT_INTERNAL_API void upshot_status_free(upshot_status* status) { upshot::from_c(status).ignore(); }
