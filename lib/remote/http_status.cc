#include "remote/http_status.h"

#include <algorithm>

#include "upshot/format.h"

namespace upshot::internal::v2 {
namespace {

constexpr HttpStatus kStatuses[] = {
    {200, Code::Internal, "OK"},  // The caller asked for an error, so even 200 must give one.
    {400, Code::InvalidArgument, "Bad Request"},
    {401, Code::Unauthenticated, "Unauthorized"},
    {403, Code::PermissionDenied, "Forbidden"},
    {404, Code::NotFound, "Not Found"},
    {408, Code::Unavailable},  // The server gave up waiting for the request, which may be sent again.
    {409, Code::Aborted, "Conflict"},
    {410, Code::NotFound},
    {412, Code::PreconditionNotMet},
    {416, Code::OutOfRange},
    {428, Code::PreconditionNotMet},
    {429, Code::ResourceExhausted, "Too Many Requests"},
    {499, Code::Cancelled, "Client Closed Request"},
    {500, Code::Internal, "Internal Server Error"},
    {501, Code::Unimplemented, "Not Implemented"},
    {502, Code::Unavailable, "Bad Gateway"},
    {503, Code::Unavailable, "Service Unavailable"},
    {504, Code::ExecutionTimeout, "Gateway Timeout"},
};

}  // namespace

HttpStatus HttpStatus::of(int number) {
  const HttpStatus* const found = std::ranges::find(kStatuses, number, &HttpStatus::number);
  if (found != std::end(kStatuses)) return *found;
  return {number, number / 100 == 4 ? Code::InvalidArgument : Code::Unknown};
}

bool HttpStatus::allows(Code given) const {
  return given == code || (given != Code::Ok && http_status(given) == number);
}

std::string HttpStatus::line() const {
  return upshot::format("HTTP %d%s%s", number, phrase.empty() ? "" : " ", phrase);
}

}  // namespace upshot::internal::v2
