// Details for servers.
//
//   return upshot::InvalidArgument("the prompt is empty").attach(upshot::Request{id});
#pragma once

#include <cstdint>
#include <string>

#include "upshot/error_spec.h"

namespace upshot {

UPSHOT_INTERNAL_HIDDEN inline constexpr std::uint64_t kUnknownRequestId = UINT64_MAX;

// An open enum in ranges of a thousand. Those from 2000 on are yours.
enum class RequestErrorCode : std::uint32_t { Unknown = 0, Network = 1000 };

// Marks an error as failing one request, and not the server. An error has one of its own at most: attaching
// another replaces it. It survives redacted(), caused_by() passes it on to an error that has none, and the
// error's exception is also a RequestException. A Request on a member of a join is not the join's own, though
// is() and as() find it there.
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
