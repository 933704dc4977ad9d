// The limits of a PortableError, and the names that its readers and writers share.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "upshot/interop/internal/import.h"
#include "upshot/request.h"

namespace upshot::internal::v2 {

// The limit on depth also makes it safe to recurse over a PortableError.
inline constexpr std::size_t kDeepestPortable = 100;
inline constexpr const char* kTooDeep = "errors nested over 100 deep";
inline constexpr std::size_t kMostPortableErrors = std::size_t{1} << 20;

// The message of the placeholder that stands for errors that were left out.
inline constexpr const char* kCutMessage = "[more errors were cut]";

// The `reason` of the details that keep data from a peer that Upshot does not understand.
inline constexpr std::string_view kGrpcDetail = "GRPC_DETAIL";
inline constexpr std::string_view kHttpProblem = "HTTP_PROBLEM";

inline bool is_own(const PortableDetail& detail, std::string_view reason) noexcept {
  return detail.domain == kOwnDomain && detail.reason == reason;
}

// Whether a detail with this name is a Request or a RetryAfter, which a caller needs whatever went wrong.
inline bool is_about_the_request(std::string_view domain, std::string_view reason) noexcept {
  return domain == kOwnDomain && (reason == Request::spec.reason || reason == RetryAfter::spec.reason);
}

// Does to_portable(status, {audience}) with no max_bytes, or to_portable(status) if there is no audience.
//
// An HTTP_PROBLEM detail holds JSON members from a peer. For Audience::Trusted, `keep_standard` reduces them
// to the standard ones. That takes a JSON reader, which only some callers have. Without it, no members are
// sent.
PortableError export_for(const Status& status, std::optional<Audience> audience,
                         const std::function<void(std::string& members)>& keep_standard = {}) noexcept;

// Whether Audience::Public is denied the message of the error, or the message of one of its members.
bool withholds_a_message(const Status& error) noexcept;

// Like to_bytes() and from_bytes(), but these throw if memory runs out, so that a caller cannot mistake that
// for an empty or malformed encoding.
std::string encode_portable(const PortableError& error);
std::optional<PortableError> decode_portable(std::string_view bytes, bool& is_too_deep);

// Appends the part of encode_portable(error) that holds the cause and the members.
void put_inner_errors(std::string& out, const PortableError& error);

// Does from_portable(error, transport). A stack trace, if one is captured, starts at the address `caller`.
Status import_from_peer(const PortableError& error, Code transport, const void* caller) noexcept;

}  // namespace upshot::internal::v2
