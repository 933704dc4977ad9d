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

// A handle, which is a pointer to this type, owns an error. Null is success. A failure is never null: if
// memory runs out, the handle still holds the code. Any number of threads may read one handle.
typedef struct upshot_status upshot_status;

// Makes an error, and never success: code 0 gives Internal, and a number that is not a code gives Unknown.
// `text` is copied, is not a format, and may be null.
upshot_status* upshot_status_create(int code, const char* text);

// The number of the upshot::Code, and 0 for null.
int upshot_status_code(const upshot_status* status);

// The message as valid UTF-8: each invalid byte becomes U+FFFD, and a zero byte is written as \x00. The
// result is never null, is empty for success, and lasts as long as the handle.
const char* upshot_status_message(const upshot_status* status);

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

#include "upshot/internal/flow/throwing.h"
#include "upshot/upshot.h"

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
#ifdef __cpp_exceptions
  auto outcome = upshot::catching(std::forward<F>(f), origin);
#else
  auto outcome = internal::call_for_outcome(std::forward<F>(f), origin);
#endif
  if constexpr (std::is_same_v<std::remove_cvref_t<internal::Kept<decltype(outcome)>>, upshot_status*>) {
    if (outcome.ok()) return *outcome;
  }
  return upshot::to_c(internal::status_in(outcome, origin));
}

}  // namespace upshot
}
#pragma pop_macro("Status")
#endif
