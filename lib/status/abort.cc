// The last words of a process that aborts.
#include <cstdio>
#include <cstdlib>

#include "upshot/internal/flow/failure.h"

namespace upshot::internal::v1 {

void die(const char* why, const Status& status) noexcept {
  std::fprintf(stderr, "upshot: %s\n", why);
  const std::string report = status.ok() ? "" : status.report();
  std::fputs(report.empty() && !status.ok() ? facts(status.code()).name : report.c_str(), stderr);
  std::fflush(stderr);
  std::abort();
}

void check_failed(const char* why, const Status& error, std::source_location where) noexcept {
  die(why, StatusAccess::adopt(add_hop(StatusAccess::share(error), where)));
}

}  // namespace upshot::internal::v1
