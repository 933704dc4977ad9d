// The part of interop/grpc.h that needs no gRPC. The library calls back for each copy in or out of a
// grpc::Status, so that it catches a failed allocation even for a caller built without exceptions.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <string>

#include "upshot/status.h"

namespace upshot::internal {

struct GrpcTrailers {
  std::string message;
  std::string details;  // A google.rpc.Status.
};

// Without memory, `set` is not called or does not finish.
UPSHOT_INTERNAL_API void write_grpc(const Status& error, bool debug, void* to,
                                    void (*set)(void* to, const GrpcTrailers& trailers)) noexcept;

UPSHOT_INTERNAL_API Status read_grpc(int code, const void* from,
                                     GrpcTrailers (*get)(const void* from)) noexcept;

}  // namespace upshot::internal

#pragma pop_macro("Status")
