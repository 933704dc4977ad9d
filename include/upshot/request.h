// Request and RetryAfter, two details that a server can attach to an error.
//
//   return upshot::InvalidArgument("the prompt is empty").attach(upshot::Request{id});
#pragma once

#include <cstdint>
#include <string>

#include "upshot/error_spec.h"

namespace upshot {

// The id of a Request that was given none.
UPSHOT_INTERNAL_HIDDEN inline constexpr std::uint64_t kUnknownRequestId = UINT64_MAX;

// Why a request failed. Any number is valid, and they come in ranges of a thousand. Those from 2000 on are
// yours to define.
enum class RequestErrorCode : std::uint32_t { Unknown = 0, Network = 1000 };

// Marks an error as failing one request, and not the whole server. An error has at most one Request of its
// own, so attaching another replaces it. The Request survives redacted(). Unless the error is Fatal, its
// exception is also a RequestException, and a new error that is caused_by() it and has no Request gets this
// one. A Request on a member of a join is not the join's own, though is() and as() find it there.
struct Request {
  std::uint64_t id = kUnknownRequestId;
  RequestErrorCode error_code = RequestErrorCode::Unknown;
  std::string name = {};  // For an id that is text.

  static constexpr ErrorSpec spec{.domain = "upshot", .reason = "REQUEST", .fields = "id, error_code, name"};
  UPSHOT_INTERNAL_API std::string describe() const;
  bool operator==(const Request&) const = default;
};

// Tells a caller when to try again.
struct RetryAfter {
  std::int64_t milliseconds = 0;

  static constexpr ErrorSpec spec{.code = Code::Unavailable,
                                  .format = "retry after %d ms",
                                  .domain = "upshot",
                                  .reason = "RETRY_AFTER",
                                  .fields = "milliseconds"};
  bool operator==(const RetryAfter&) const = default;
};

}  // namespace upshot
