// The limits of a PortableError, and the names that its readers and writers share.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "upshot/interop/internal/import.h"
#include "upshot/request.h"

namespace upshot::internal::v2 {

// The depth also bounds every recursion over a PortableError.
inline constexpr std::size_t kDeepestPortable = 100;
inline constexpr const char* kTooDeep = "errors nested over 100 deep";
inline constexpr std::size_t kMostPortable = std::size_t{1} << 20;

// The message of the error that stands for those that were left out.
inline constexpr const char* kCutMessage = "[more errors were cut]";

// The reasons of the details that keep what a peer sent and Upshot does not know.
inline constexpr std::string_view kGrpcDetail = "GRPC_DETAIL";
inline constexpr std::string_view kHttpProblem = "HTTP_PROBLEM";

inline bool is_own(const PortableDetail& detail, std::string_view reason) noexcept {
  return detail.domain == kOwnDomain && detail.reason == reason;
}

// Whether a detail with this name is a Request or a RetryAfter, which a caller needs whatever went wrong.
inline bool is_about_the_request(std::string_view domain, std::string_view reason) noexcept {
  return domain == kOwnDomain && (reason == Request::spec.reason || reason == RetryAfter::spec.reason);
}

// to_portable(status, {audience}), of any size; with no audience, to_portable(status). Audience::Trusted gets
// only what `keep_standard` leaves of the members of a foreign problem. Telling those apart takes a JSON
// reader, which only some callers have.
PortableError export_for(const Status& status, std::optional<Audience> audience,
                         const std::function<void(std::string& members)>& keep_standard = {}) noexcept;

// Whether the public form of the error lacks its message, or that of one of its members.
bool withholds_a_message(const Status& error) noexcept;

// to_bytes() and from_bytes(), but these throw without memory, so that no caller mistakes that for a result.
std::string encode_portable(const PortableError& error);
std::optional<PortableError> decode_portable(std::string_view bytes, bool& is_too_deep);

// from_portable(error, transport), for a caller whose stack starts at `caller`.
Status import_from_peer(const PortableError& error, Code transport, const void* caller) noexcept;

}  // namespace upshot::internal::v2
