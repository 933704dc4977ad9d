// Errors over gRPC. They travel in its standard rich error model, so that clients in any language understand
// them.
//
//   grpc::Status Get(grpc::ServerContext*, const Key* key, Value* reply) override {
//     *reply = UPSHOT_TRY(store_.get(key->name()));  // Replies with what the public may see.
//     return grpc::Status::OK;
//   }
//
//   const upshot::Status status = upshot::from_grpc(stub->Get(&context, key, &reply));
//   if (auto missing = status.as<NoSuchKey>()) ...
//
// A named typed error travels as google.rpc.ErrorInfo, a Request as RequestInfo and a RetryAfter as
// RetryInfo. If you pass a peer's error on, its details of other types go unchanged to any audience but the
// public. A grpc::Status is an operand of the macros, and they can return one. No function here throws:
// without memory, the error keeps its code.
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

// Converts a Status to a reply. By default the reply holds only what the public may see, so log the error
// yourself.
//
// By default the trailers take at most 3,840 bytes, since a proxy that gets more than 4 KiB answers
// Unavailable in place of the error. A larger error loses debug lines, causes, joined errors and unknown
// details before its message is cut. docs/remote.md has the full order.
[[nodiscard]] inline grpc::Status to_grpc(const Status& status, SendOptions options = {}) noexcept {
  grpc::Status sent(static_cast<grpc::StatusCode>(internal::canonical(status.code())), {});
  if (!status.ok()) {
    internal::write_grpc(status, options, [&](std::string_view message, std::string_view details) {
      sent = grpc::Status(sent.error_code(), std::string(message), std::string(details));
    });
  }
  return sent;
}

// Converts a peer's reply. The result is OK only if `status` is, and is never Fatal. The call's own code and
// message win over those in its details. If the codes disagree, the typed error is only attached, so match()
// does not take it. Details that are garbled or over 256 KiB are ignored.
inline Status from_grpc(const grpc::Status& status) noexcept {
  if (status.ok()) return Ok();
  return internal::read_grpc(status.error_code(), [&](internal::TakeTrailers take) {
    take(status.error_message(), status.error_details());
  });
}

// A macro in a function that returns a grpc::Status replies with to_grpc(error). Nobody else holds that
// error, so if the reply withholds a message, the error's report() goes to stderr, once for each fingerprint.
//
// After this call, the macros of the whole process call `reply` instead, and print nothing. Any thread may
// call it. The default is still used if `reply` throws or returns OK, and for a macro inside `reply`. This
// returns the previous function, and null restores the default.
inline auto set_grpc_reply(grpc::Status (*reply)(const Status& error)) noexcept -> decltype(reply) {
  return internal::exchange_grpc_reply(reply);
}

template <>
struct Adapter<grpc::Status> {
  static bool ok(const grpc::Status& status) noexcept { return status.ok(); }
  static Status to_status(const grpc::Status& status) noexcept { return from_grpc(status); }
  static grpc::Status from_status(const Status& status) noexcept {
    grpc::Status sent;
    internal::with_grpc_reply([&](internal::GrpcReply reply) { sent = reply(status); });
    if (!sent.ok()) return sent;
    internal::report_if_withheld(status);
    return to_grpc(status);
  }
};

}  // namespace upshot

#pragma pop_macro("Status")
