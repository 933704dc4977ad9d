// What gRPC and HTTP share: names for codes and for relayed details, and making an error fit a limit.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal {

// The message of the error that stands for those that were left out.
inline constexpr const char* kCutMessage = "[more errors were cut]";

// The reasons of the details that keep what a peer sent and Upshot does not know.
inline constexpr std::string_view kGrpcDetail = "GRPC_DETAIL";
inline constexpr std::string_view kHttpProblem = "HTTP_PROBLEM";

inline bool is_own(const PortableDetail& detail, std::string_view reason) noexcept {
  return detail.domain == kOwnDomain && detail.reason == reason;
}

// "NOT_FOUND", as google.rpc.Code spells it. code_from_name() reads it.
std::string_view wire_name(Code code) noexcept;

// At most `most` bytes of a text: if it is longer, cut between characters and marked.
std::string cut_text(std::string_view text, std::size_t most);

// Removes the details for which drop(detail, is_the_error) holds, and keeps `error_detail` right.
void drop_details(PortableError& error, const std::function<bool(const PortableDetail&, bool)>& drop);

using Fits = std::function<bool(const PortableError&)>;

// Takes from an error until it fits, least useful first: each detail that cannot fit even alone; debug
// lines, causes, joined errors, unknown details and the hint; the message down to 128 bytes; and then
// attached details, the Request and RetryAfter last. The code stays, and so does a typed error that fits.
void make_fit(PortableError& error, const Fits& fits);

}  // namespace upshot::internal
