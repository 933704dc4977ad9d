// Stack traces and conversions, each beside the same job done by hand. A conversion's time includes making
// the error.
#include <absl/status/status.h>
#include <absl/strings/str_format.h>
#include <benchmark/benchmark.h>
#include <execinfo.h>
#include <upshot/exception.h>
#include <upshot/interop/abseil.h>
#include <upshot/interop/c.h>
#include <upshot/interop/http.h>
#include <upshot/log.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "opaque.h"

namespace {

const std::string kModel = "resnet50_weights.npy";

OPAQUE upshot::Status make_error() { return upshot::NotFound("no tensor %d in %s", 17, kModel); }
OPAQUE std::string make_text() { return absl::StrFormat("no tensor %d in %s", 17, kModel); }
OPAQUE void throw_foreign() { throw std::out_of_range(kModel); }

template <int Depth, class F>
OPAQUE void call_below(F f) {
  if constexpr (Depth > 1) {
    call_below<Depth - 1>(f);
  } else {
    auto made = f();
    benchmark::DoNotOptimize(made);
  }
  benchmark::ClobberMemory();  // Keeps the call from becoming a jump.
}

template <int Depth = 1, class F>
benchmark::internal::Benchmark* add(const std::string& name, F f) {
  return benchmark::RegisterBenchmark(name.c_str(), [f](benchmark::State& state) {
    for ([[maybe_unused]] auto step : state) call_below<Depth>(f);
  });
}

void add_traces() {
  const auto by_glibc = [] {
    void* addresses[128];
    return backtrace(addresses, std::size(addresses));
  };
  const auto with_trace = [] { return make_error().with_stack_trace(); };
  add<8>("error with a stack trace/Upshot", with_trace);
  add<8>("error with a stack trace/by hand", by_glibc);
  add<64>("error with a stack trace, 64 calls/Upshot", with_trace);
  add<64>("error with a stack trace, 64 calls/by hand", by_glibc);
  add<8>("error with a stack trace, on two threads/Upshot", with_trace)->Threads(2);
  add<8>("error with a stack trace, on two threads/by hand", by_glibc)->Threads(2);
  add<8>("stack trace, read again/Upshot", [] { return upshot::StackTrace::capture().to_string(); });
}

void add_conversions() {
  add("catching/Upshot", [] { return upshot::catching(throw_foreign).message(); });
  add("catching/by hand", [] {
    try {
      return throw_foreign(), absl::Status();
    } catch (const std::exception& e) {
      return absl::OutOfRangeError(e.what());
    }
  });
  add("to_absl/Upshot", [] { return upshot::to_absl(make_error()); });
  add("to_absl/by hand", [] { return absl::NotFoundError(make_text()); });
  add("to_c/Upshot", [] { return upshot_status_free(upshot::to_c(make_error())), 0; });
  add("to_c/by hand", [] { return std::make_unique<absl::Status>(absl::NotFoundError(make_text())); });
  add("to_problem_json/Upshot", [] { return upshot::to_problem_json(make_error()); });
  add("to_problem_json/by hand", [] {
    nlohmann::json problem;
    problem["type"] = "about:blank";
    problem["title"] = "Not Found";
    problem["status"] = 404;
    problem["detail"] = make_text();
    problem["upshot"]["code"] = "NOT_FOUND";
    return problem.dump();
  });
  add("report/Upshot", [] { return make_error().report(); });
  add("report/by hand", [] {
    return absl::StrFormat("%s: %s\n  at   %s:%d in %s\n", "NotFoundError", make_text(), __FILE__, __LINE__,
                           "make_error");
  });
  add("log_fields/Upshot", [] { return upshot::log_fields(make_error()); });
  add("log_fields/by hand", [] {
    return std::vector<std::pair<std::string, std::string>>{
        {"error.type", "NotFoundError"},
        {"exception.message", "NotFoundError: " + make_text()},
        {"exception.type", "NotFoundError"},
        {"exception.stacktrace", absl::StrFormat("at   %s:%d in %s", __FILE__, __LINE__, "make_error")},
        {"code.file.path", __FILE__},
        {"code.line.number", std::to_string(__LINE__)},
        {"code.function.name", "make_error"},
        {"upshot.code", "NotFoundError"},
        {"upshot.fingerprint", absl::StrFormat("%016x", std::hash<std::string_view>()(__FILE__))}};
  });
}

const bool kAdded = (add_traces(), add_conversions(), true);

}  // namespace
