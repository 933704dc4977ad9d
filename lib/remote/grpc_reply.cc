// What a macro does with an error in a function that returns a grpc::Status.
#include <atomic>
#include <cstdio>
#include <iterator>

#include "port/attempt.h"
#include "upshot/interop/internal/grpc_trailers.h"
#include "wire/tree.h"

namespace upshot::internal::v2 {
namespace {

constinit std::atomic<GrpcReply> chosen_reply = nullptr;
constinit thread_local bool is_replying = false;

// The fingerprints that were reported, with 0 in each free slot. The set has no lock, so that fork() cannot
// leave one held.
constinit std::atomic<std::uint64_t> reported_faults[1024] = {};
constinit std::atomic<std::size_t> forgotten_faults = 0;

// A full set forgets its oldest fingerprint. That fault may be reported again, but a new one is never missed.
bool is_new_fault(std::uint64_t fingerprint) {
  for (std::atomic<std::uint64_t>& slot : reported_faults) {
    std::uint64_t held = slot.load();
    if (held == 0 && slot.compare_exchange_strong(held, fingerprint)) return true;
    if (held == fingerprint) return false;
  }
  reported_faults[forgotten_faults++ % std::size(reported_faults)] = fingerprint;
  return true;
}

}  // namespace

GrpcReply exchange_grpc_reply(GrpcReply reply) noexcept { return chosen_reply.exchange(reply); }

UPSHOT_INTERNAL_NOINLINE void with_grpc_reply(Callback<GrpcReply> call) noexcept {
  const GrpcReply reply = chosen_reply.load();
  if (reply == nullptr || is_replying) return;
  is_replying = true;
  attempt([&] { call(reply); });
  is_replying = false;
}

void report_if_withheld(const Status& error) noexcept {
  if (!withholds_a_message(error) || !is_new_fault(error.fingerprint())) return;
  // One call keeps the reports of two threads from mixing. %s is safe, since a report has no zero byte.
  const std::string report = error.report();
  std::fprintf(stderr, "upshot: a gRPC reply withheld this error's text. Repeats are not shown.\n%s%s",
               report.empty() ? facts(error.code()).wire_name : report.c_str(), report.empty() ? "\n" : "");
  std::fflush(stderr);
}

}  // namespace upshot::internal::v2
