// The messages of google/rpc/error_details.proto that have a twin among Upshot's details. A reader gives
// nothing for bytes that are no such message, or hold a number that the twin cannot.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"

namespace upshot::internal::v1::google_rpc {

std::string write_error_info(const PortableDetail& detail);
std::optional<PortableDetail> read_error_info(std::string_view bytes);

// These two writers give nothing for a detail whose fields cannot be read.

// The id is the Request's name if it has one, else its number.
std::optional<std::string> write_request_info(const PortableDetail& request);
std::optional<PortableDetail> read_request_info(std::string_view bytes);

// A delay is never negative, and is rounded up to whole milliseconds.
std::optional<std::string> write_retry_info(const PortableDetail& retry_after);
std::optional<PortableDetail> read_retry_info(std::string_view bytes);

}  // namespace upshot::internal::v1::google_rpc
