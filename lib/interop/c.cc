// A handle points to an upshot_status. If there was no memory for one, the handle is the number of the code,
// cast to a pointer.
#include "upshot/interop/c.h"

#include <atomic>
#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <utility>

#include "record/view.h"

struct upshot_status {
  // A text that a reader asked for. Readers only ever add to the list, so they need no lock.
  struct Answer {
    std::string question;
    std::string text;
    Answer* next;
  };

  ~upshot_status() {
    for (Answer* answer = answers; answer != nullptr;) delete std::exchange(answer, answer->next);
  }

  upshot::Status error;
  std::string message;  // Nearly every caller reads this, so it is built in advance.
  mutable std::atomic<Answer*> answers = nullptr;
};

namespace upshot {
namespace {

std::uintptr_t word_of(const upshot_status* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

bool is_allocated(const upshot_status* handle) { return word_of(handle) >= internal::kCodeCount; }

void make_c_text(std::string& text) {
  internal::make_valid_utf8(text);
  internal::escape_zero_bytes(text);
}

// The text that make() gives for this question, which the handle then keeps. Null if it gives none.
template <class Make>
const char* kept_answer(const upshot_status& handle, std::string question, Make make) {
  for (const upshot_status::Answer* each = handle.answers; each != nullptr; each = each->next) {
    if (each->question == question) return each->text.c_str();
  }
  std::optional<std::string> text = make();
  if (!text) return nullptr;
  make_c_text(*text);
  auto* const answer = new upshot_status::Answer{std::move(question), *std::move(text), handle.answers};
  while (!handle.answers.compare_exchange_weak(answer->next, answer)) {
  }
  return answer->text.c_str();
}

std::optional<std::string> field_of(const Status& error, const char* domain, const char* reason,
                                    std::string_view name) {
  const std::optional<internal::Extra> found = internal::View(error).find_named(domain, reason);
  for (internal::NamedDetail detail = found ? found->named() : internal::NamedDetail();
       auto& field : detail.fields) {
    if (field.first == name) return std::move(field.second);
  }
  return std::nullopt;
}

}  // namespace

upshot_status* to_c(const Status& status) noexcept {
  if (status.ok()) return nullptr;
  std::string message = internal::View(status).message();
  const bool is_valid = internal::attempt([&] { make_c_text(message); });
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

UPSHOT_INTERNAL_API const char* upshot_status_report(const upshot_status* status) {
  if (status == nullptr) return "OK\n";
  const auto report = [&] {
    std::string text = status->error.report();
    return text.empty() ? std::nullopt : std::optional(std::move(text));
  };
  const char* text = nullptr;
  if (upshot::is_allocated(status))
    upshot::internal::attempt([&] { text = upshot::kept_answer(*status, "", report); });
  return text != nullptr ? text : "(no memory for the report)\n";
}

UPSHOT_INTERNAL_API int upshot_status_is(const upshot_status* status, const char* domain,
                                         const char* reason) {
  if (!upshot::is_allocated(status) || domain == nullptr || reason == nullptr) return 0;
  const upshot::internal::View error(status->error);
  return upshot::internal::attempt([&] { return error.find_named(domain, reason) ? 1 : 0; }, 0);
}

UPSHOT_INTERNAL_API const char* upshot_status_field(const upshot_status* status, const char* domain,
                                                    const char* reason, const char* name) {
  if (!upshot::is_allocated(status) || domain == nullptr || reason == nullptr || name == nullptr)
    return nullptr;
  const char* text = nullptr;
  upshot::internal::attempt([&] {
    text = upshot::kept_answer(*status, std::string(domain) + '\0' + reason + '\0' + name,
                               [&] { return upshot::field_of(status->error, domain, reason, name); });
  });
  return text;
}

UPSHOT_INTERNAL_API void upshot_status_free(upshot_status* status) { upshot::from_c(status).ignore(); }
