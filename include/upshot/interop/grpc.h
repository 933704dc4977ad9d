// gRPC, by its standard rich error model, so that clients in any language understand the error.
//
//   grpc::Status Get(grpc::ServerContext*, const Key* key, Value* reply) override {
//     *reply = UPSHOT_TRY(store_.get(key->name()));  // Returns to_grpc(error).
//     return grpc::Status::OK;
//   }
//
//   const upshot::Status status = upshot::from_grpc(stub->Get(&context, key, &reply));
//   if (auto missing = status.as<NoSuchKey>()) ...
//
// A named typed error travels as google.rpc.ErrorInfo, a Request as RequestInfo and a RetryAfter as
// RetryInfo. Details of other types pass through a relay unchanged. A grpc::Status is an operand of the
// macros, and they can return one. Neither function throws: without memory, the error keeps its code.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <grpcpp/support/status.h>

#include <string>
#include <string_view>

#include "upshot/adapter.h"
#include "upshot/interop/internal/grpc_trailers.h"
#include "upshot/interop/portable.h"

namespace upshot {

// The trailers take at most 3,840 bytes, since a proxy that gets more than 4 KiB answers Unavailable in place
// of the error. To fit, debug lines, causes, joined errors and unknown details go first; then the message is
// cut.
[[nodiscard]] inline grpc::Status to_grpc(const Status& status, SendOptions options = {}) noexcept {
  grpc::Status sent(static_cast<grpc::StatusCode>(internal::canonical(status.code())), {});
  if (!status.ok()) {
    internal::write_grpc(status, options, [&](std::string_view message, std::string_view details) {
      sent = grpc::Status(sent.error_code(), std::string(message), std::string(details));
    });
  }
  return sent;
}

// OK only for OK, and never Fatal. The call's own code and message win over those in its details, which
// are ignored if they are garbled or over 256 KiB. Details with another code are only attached.
inline Status from_grpc(const grpc::Status& status) noexcept {
  if (status.ok()) return Ok();
  return internal::read_grpc(status.error_code(), [&](internal::TakeTrailers take) {
    take(status.error_message(), status.error_details());
  });
}

template <>
struct Adapter<grpc::Status> {
  static bool ok(const grpc::Status& status) noexcept { return status.ok(); }
  static Status to_status(const grpc::Status& status) noexcept { return from_grpc(status); }
  static grpc::Status from_status(const Status& status) noexcept { return to_grpc(status); }
};

}  // namespace upshot

#pragma pop_macro("Status")
