// The messages of google/rpc/error_details.proto that have a twin among Upshot's details. A reader gives
// nothing for bytes that are no such message, or hold a number that the twin cannot.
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

// The first ErrorInfo is the error itself, and others are attached. Upshot's stand-in for none is dropped.
void add_error_info(PortableDetail detail, PortableError& error);

// The RetryAfter for a RetryInfo's delay as JSON has it, such as "1.5s".
std::optional<PortableDetail> read_retry_delay(std::string_view text);

std::string write_error_info(const PortableDetail& detail);
std::optional<PortableDetail> read_error_info(std::string_view bytes);

// These two writers give nothing for a detail whose fields cannot be read.

// The id is the Request's name if it has one, else its number.
std::optional<std::string> write_request_info(const PortableDetail& request);
std::optional<PortableDetail> read_request_info(std::string_view bytes);

// A delay is never negative, and is rounded up to whole milliseconds.
std::optional<std::string> write_retry_info(const PortableDetail& retry_after);
std::optional<PortableDetail> read_retry_info(std::string_view bytes);

}  // namespace upshot::internal::v2::google_rpc
