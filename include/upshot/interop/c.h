// Errors across a C API. This header is valid C99.
//
//   extern "C" upshot_status* model_load(const char* path, model** out) {  // In the C++ library.
//     return upshot::c_guard([&]() -> upshot::Status {
//       auto tensor = UPSHOT_TRY(load(path));
//       *out = new model{std::move(tensor)};
//       return upshot::Ok();
//     });
//   }
//
//   upshot_status* status = model_load("a.npy", &model);                   // In its C caller.
//   if (status != NULL) fprintf(stderr, "%s\n", upshot_status_message(status));
//   upshot_status_free(status);
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

// The numbers of upshot::Code.
enum {
  UPSHOT_CODE_OK = 0,
  UPSHOT_CODE_CANCELLED = 1,
  UPSHOT_CODE_UNKNOWN = 2,
  UPSHOT_CODE_INVALID_ARGUMENT = 3,
  UPSHOT_CODE_EXECUTION_TIMEOUT = 4,
  UPSHOT_CODE_NOT_FOUND = 5,
  UPSHOT_CODE_ALREADY_EXISTS = 6,
  UPSHOT_CODE_PERMISSION_DENIED = 7,
  UPSHOT_CODE_RESOURCE_EXHAUSTED = 8,
  UPSHOT_CODE_PRECONDITION_NOT_MET = 9,
  UPSHOT_CODE_ABORTED = 10,
  UPSHOT_CODE_OUT_OF_RANGE = 11,
  UPSHOT_CODE_UNIMPLEMENTED = 12,
  UPSHOT_CODE_INTERNAL = 13,
  UPSHOT_CODE_UNAVAILABLE = 14,
  UPSHOT_CODE_DATA_LOSS = 15,
  UPSHOT_CODE_UNAUTHENTICATED = 16,
  UPSHOT_CODE_FATAL = 17,
  UPSHOT_CODE_EXTERNAL = 18,
  UPSHOT_CODE_INVALID_TYPE = 19,

  // Other names for three of the codes above.
  UPSHOT_CODE_LEGACY = UPSHOT_CODE_UNKNOWN,
  UPSHOT_CODE_DEADLINE_EXCEEDED = UPSHOT_CODE_EXECUTION_TIMEOUT,
  UPSHOT_CODE_FAILED_PRECONDITION = UPSHOT_CODE_PRECONDITION_NOT_MET
};

// A handle, which is a pointer to this type, owns an error. Null is success. A failure is never null: if
// memory runs out, the handle still holds the code. Any number of threads may read one handle.
typedef struct upshot_status upshot_status;

// Makes an error, and never success: code 0 gives Internal, and a number that is not a code gives Unknown.
// `text` is copied, is not a format, and may be null.
upshot_status* upshot_status_create(int code, const char* text);

// The code, which is UPSHOT_CODE_OK for null.
int upshot_status_code(const upshot_status* status);

// The texts below last as long as the handle, and are valid UTF-8: each invalid byte becomes U+FFFD, and a
// zero byte is written as \x00.

// The message. It is never null, and is empty for success.
const char* upshot_status_message(const upshot_status* status);

// Everything about the error, for developers, on lines that each end in a newline: its details, causes and
// traces. It is never null, and is "OK\n" for success.
const char* upshot_status_report(const upshot_status* status);

// Returns 1 if the error is or holds the typed error with this name, and else 0. Like Status::is(), this
// looks at the error itself, then at its details, and then in the members of a join, but not in a cause.
int upshot_status_is(const upshot_status* status, const char* domain, const char* reason);

// A field of the typed error that upshot_status_is() finds, as text: 64, true, [1, 3] or ["ids", "mask"]. A
// string is its own text, and an enum is its number. Returns null if there is no such error or field, or no
// memory for the text.
const char* upshot_status_field(const upshot_status* status, const char* domain, const char* reason,
                                const char* name);

// Frees the handle, which may be null.
void upshot_status_free(upshot_status* status);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

// The rest needs C++20. A caller in older C++ gets only the C functions above.
#if defined(__cplusplus) && __cplusplus >= 202002L
#pragma push_macro("Status")  // Xlib defines it.
#undef Status
extern "C++" {  // In case this header is included inside extern "C".

#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/upshot.h"

#include "upshot/internal/flow/guard.h"

#ifdef __cpp_exceptions
#include "upshot/exception.h"
#endif

namespace upshot {

// Makes a handle, or null for OK. It holds a detached() copy of the error, so it may outlive the library that
// made the error.
[[nodiscard]] UPSHOT_INTERNAL_API upshot_status* to_c(const Status& status) noexcept;

// Returns the handle's error, or OK for null, and frees the handle.
UPSHOT_INTERNAL_API Status from_c(upshot_status* handle) noexcept;

// Calls f as catching() does, so that nothing escapes but thread cancellation, and returns its error as a
// handle. f may return a Status, a Result, a type with an Adapter, nothing, or a handle, which is returned as
// it is. Returning a plain value such as false or -1 does not compile, since the value would be dropped.
template <class F>
[[nodiscard]] upshot_status* c_guard(F&& f, std::source_location origin = std::source_location::current()) {
  using Returned = decltype(std::forward<F>(f)());
  static_assert(internal::VoidOrOutcome<Returned> || internal::SameAs<Returned, upshot_status*> ||
                    internal::SameAs<Returned, std::nullptr_t>,
                "c_guard would drop this value, which may mean failure: return a Status, or nothing");
  auto outcome = internal::guard(std::forward<F>(f), origin);
  if constexpr (std::is_same_v<std::remove_cvref_t<internal::Kept<decltype(outcome)>>, upshot_status*>) {
    if (outcome.ok()) return *outcome;
  }
  return upshot::to_c(internal::status_in(outcome, origin));
}

}  // namespace upshot
}
#pragma pop_macro("Status")
#endif
