// Reads and writes the messages of google/rpc/error_details.proto that match one of Upshot's details. A
// reader returns nothing if the bytes are malformed, or hold a number that is out of range.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v2::google_rpc {

inline constexpr std::string_view kErrorInfo = "google.rpc.ErrorInfo";
inline constexpr std::string_view kRetryInfo = "google.rpc.RetryInfo";

// The type that the URL of an Any names. As in protobuf, only what follows the last slash counts.
inline std::string_view type_in(std::string_view url) { return url.substr(url.rfind('/') + 1); }

// The first ErrorInfo becomes the typed error, and later ones are attached. The stand-in that Upshot sends
// when it has no named typed error is dropped.
void add_error_info(PortableDetail detail, PortableError& error);

// Returns a RetryAfter for the JSON form of a RetryInfo's delay, such as "1.5s".
std::optional<PortableDetail> read_retry_delay(std::string_view text);

std::string write_error_info(const PortableDetail& detail);
std::optional<PortableDetail> read_error_info(std::string_view bytes);

// The two writers below return nothing for a detail whose fields cannot be read.

// A RequestInfo's request_id is the Request's name if it has one, and otherwise its number.
std::optional<std::string> write_request_info(const PortableDetail& request);
std::optional<PortableDetail> read_request_info(std::string_view bytes);

// A delay is never negative, and is rounded up to whole milliseconds.
std::optional<std::string> write_retry_info(const PortableDetail& retry_after);
std::optional<PortableDetail> read_retry_info(std::string_view bytes);

}  // namespace upshot::internal::v2::google_rpc
