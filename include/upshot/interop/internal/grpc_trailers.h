// The part of interop/grpc.h that needs no gRPC. The library calls back for each copy in or out of a
// grpc::Status, so that it catches a failed allocation even for a caller built without exceptions.
#pragma once

#include <string_view>

#include "upshot/interop/portable.h"

namespace grpc {
class Status;
}  // namespace grpc

namespace upshot::internal::v2 {

// Takes a call's message, and its details: the bytes of a google.rpc.Status.
using TakeTrailers = Callback<std::string_view, std::string_view>;

// Gives `send` the trailers for the error. Without memory, `send` is not called or does not finish.
UPSHOT_INTERNAL_API void write_grpc(const Status& error, SendOptions options, TakeTrailers send) noexcept;

// Makes the error of a failed call. `receive` must hand the call's trailers to the function that it is given.
UPSHOT_INTERNAL_API Status read_grpc(int code, Callback<TakeTrailers> receive) noexcept;

using GrpcReply = grpc::Status (*)(const Status&);

UPSHOT_INTERNAL_API GrpcReply exchange_grpc_reply(GrpcReply reply) noexcept;

// Gives `call` the function that set_grpc_reply() set, unless there is none or this thread is already inside
// that function.
UPSHOT_INTERNAL_API void with_grpc_reply(Callback<GrpcReply> call) noexcept;

// Prints the error's report if the public does not get one of its messages, unless its fingerprint was seen
// before.
UPSHOT_INTERNAL_API void report_if_withheld(const Status& error) noexcept;

}  // namespace upshot::internal::v2
