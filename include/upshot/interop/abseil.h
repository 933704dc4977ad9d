// absl::Status and absl::StatusOr. Both are operands of the macros, and the macros can return both, so a
// codebase can move over one function at a time:
//
//   absl::StatusOr<Model> load_model(const std::string& path) {
//     const std::string bytes = UPSHOT_TRY(read_file(path));  // An absl::StatusOr.
//     UPSHOT_RETURN_IF_ERROR(verify(bytes));                  // An upshot::Status.
//     return Model(bytes);
//   }
//
// Where Abseil has them, an absl::StatusBuilder is an operand too, and the macros give the reference in an
// absl::StatusOr<T&>.
//
// Link with absl_status, and with absl_statusor or absl_status_builder if you use those. If memory runs out
// during a conversion, the error keeps the code that Abseil sees, and has less detail.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#if __has_include(<absl/status/status_builder.h>)
#include <absl/status/status_builder.h>
#endif

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/adapter.h"
#include "upshot/interop/internal/abseil_payloads.h"
#include "upshot/result.h"

namespace upshot {

// An error with only a code and a message equals the absl::Status made from those two, and an error from
// from_absl() gives the original status back. Anything more goes in one payload: a code above 16, a hint,
// details, joined errors or a cause. The origin and the return trace become source locations, if your Abseil
// has those. The stack trace is left out.
[[nodiscard]] inline absl::Status to_absl(const Status& status) noexcept {
  if (status.ok()) return absl::OkStatus();
  absl::Status out =
      internal::absl_without_location(static_cast<int>(internal::canonical(status.code())), "");
  internal::runs_to_completion([&] { out = internal::export_to_absl(status); });
  return out;
}

// Converts a Result to an absl::StatusOr<T>, or to an absl::Status if T is void.
template <class T, class E>
[[nodiscard]] auto to_absl(Result<T, E> result) {
  if constexpr (std::is_void_v<T>) {
    return upshot::to_absl(std::move(result).status({}));
  } else {
    if (!result.ok()) return absl::StatusOr<T>(upshot::to_absl(std::move(result).status({})));
    return absl::StatusOr<T>(internal::unchecked_value(std::move(result)));
  }
}

// Undoes to_absl(). If `status` has source locations, the first one is the origin. Payloads that are not
// Upshot's, and a code that Abseil does not know, are kept as details. If the code or the message of `status`
// disagrees with Upshot's payload, `status` wins. If that payload is garbled, it is dropped.
inline Status from_absl(const absl::Status& status,
                        std::source_location origin = std::source_location::current()) noexcept {
  if (status.ok()) return Ok();
  Status error = internal::StatusAccess::adopt(internal::bare_error(static_cast<Code>(status.code())));
  internal::runs_to_completion([&] { error = internal::import_from_absl(status, origin); });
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

#if __has_include(<absl/status/status_builder.h>)
// ABSL_RETURN_IF_ERROR returns a builder. Because that has an Adapter, it never becomes the value of a
// Result.
template <>
struct Adapter<absl::StatusBuilder> {
  static bool ok(const absl::StatusBuilder& builder) noexcept { return builder.ok(); }
  static Status to_status(const absl::StatusBuilder& builder) { return from_absl(absl::Status(builder), {}); }
};
#endif

}  // namespace upshot

#pragma pop_macro("Status")
