// The limits of a PortableError, and the names that its readers and writers share.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "upshot/interop/internal/import.h"

namespace upshot::internal::v2 {

// The depth also bounds every recursion over a PortableError.
inline constexpr std::size_t kDeepestPortable = 100;
inline constexpr std::size_t kMostPortable = std::size_t{1} << 20;

// The message of the error that stands for those that were left out.
inline constexpr const char* kCutMessage = "[more errors were cut]";

// The reasons of the details that keep what a peer sent and Upshot does not know.
inline constexpr std::string_view kGrpcDetail = "GRPC_DETAIL";
inline constexpr std::string_view kHttpProblem = "HTTP_PROBLEM";

inline bool is_own(const PortableDetail& detail, std::string_view reason) noexcept {
  return detail.domain == kOwnDomain && detail.reason == reason;
}

// to_portable(status, options), of any size. The members of a foreign problem go only with `debug`, but for
// what `keep_standard` leaves of them. Telling them apart takes a JSON reader, which only some callers have.
PortableError export_to_stranger(
    const Status& status, SendOptions options,
    const std::function<void(std::string& members)>& keep_standard = {}) noexcept;

// from_portable(error, transport), for a caller whose stack starts at `caller`.
Status import_from_stranger(const PortableError& error, Code transport, const void* caller) noexcept;

}  // namespace upshot::internal::v2
