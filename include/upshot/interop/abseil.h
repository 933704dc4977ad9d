// absl::Status and absl::StatusOr. Both are operands of the macros, and the macros can return both, so a
// codebase can move over one function at a time:
//
//   absl::StatusOr<Model> load_model(const std::string& path) {
//     const std::string bytes = UPSHOT_TRY(read_file(path));  // An absl::StatusOr.
//     UPSHOT_RETURN_IF_ERROR(verify(bytes));                  // An upshot::Status.
//     return Model(bytes);
//   }
//
// Link with absl_status, and with absl_statusor if you use it. Without memory an error keeps the code
// that Abseil sees, and has less detail.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/adapter.h"
#include "upshot/interop/internal/abseil_payloads.h"
#include "upshot/result.h"

namespace upshot {

// A plain error equals its Abseil twin, and a foreign status comes back as it was. Anything more goes in
// one payload: a code above 16, a hint, details, joined errors, a cause. The origin and the return trace
// become source locations, where Abseil has those. The stack stays behind.
[[nodiscard]] inline absl::Status to_absl(const Status& status) noexcept {
  if (status.ok()) return absl::OkStatus();
  absl::Status out = internal::plain_absl(static_cast<int>(internal::canonical(status.code())), "");
  internal::survives([&] { out = internal::export_to_absl(status); });
  return out;
}

// An absl::StatusOr<T>, or an absl::Status for void.
template <class T, class E>
[[nodiscard]] auto to_absl(Result<T, E> result) {
  if constexpr (std::is_void_v<T>) {
    return upshot::to_absl(std::move(result).status({}));
  } else {
    if (!result.ok()) return absl::StatusOr<T>(upshot::to_absl(std::move(result).status({})));
    return absl::StatusOr<T>(internal::unchecked_value(std::move(result)));
  }
}

// Undoes to_absl. The first source location is the origin, if there is one. Other payloads, and a code that
// Abseil does not know, are kept as details. Where the code or the message of `status` disagrees with
// Upshot's payload, `status` wins; a garbled one is dropped.
inline Status from_absl(const absl::Status& status,
                        std::source_location origin = std::source_location::current()) noexcept {
  if (status.ok()) return Ok();
  Status error = internal::StatusAccess::adopt(internal::bare_error(static_cast<Code>(status.code())));
  internal::survives([&] { error = internal::import_from_absl(status, origin); });
  return error;
}

template <class T>
Result<T> from_absl(absl::StatusOr<T> status_or,
                    std::source_location origin = std::source_location::current()) {
  if (!status_or.ok()) return upshot::from_absl(status_or.status(), origin);
  return Result<T>(std::in_place, *std::move(status_or));
}

template <>
struct Adapter<absl::Status> {
  static bool ok(const absl::Status& status) noexcept { return status.ok(); }
  static Status to_status(const absl::Status& status) noexcept { return from_absl(status, {}); }
  static absl::Status from_status(const Status& status) noexcept { return to_absl(status); }
};

template <class T>
struct Adapter<absl::StatusOr<T>> {
  static bool ok(const absl::StatusOr<T>& status_or) noexcept { return status_or.ok(); }
  static Status to_status(const absl::StatusOr<T>& status_or) noexcept {
    return upshot::from_absl(status_or.status(), {});
  }
  static T&& value(absl::StatusOr<T>&& status_or) { return *std::move(status_or); }
  static const T& value(const absl::StatusOr<T>& status_or) { return *status_or; }
  static absl::StatusOr<T> from_status(const Status& status) { return absl::StatusOr<T>(to_absl(status)); }
};

}  // namespace upshot

#pragma pop_macro("Status")
