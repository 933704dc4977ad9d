// For command-line tools, whose errors are read by the people who run them.
//
//   upshot::Status convert(const std::string& dtype) {
//     if (dtype == "f32") return upshot::Ok();
//     return upshot::InvalidArgument("unknown dtype '%s'", dtype).attach(upshot::Help{"use f32"});
//   }
//
//   int main(int argc, char** argv) { return upshot::run_main([&] { return convert(argv[argc - 1]); }); }
//
//   error: unknown dtype 'f64'
//     help: use f32
//
// This header works with and without exceptions.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <source_location>
#include <string>
#include <type_traits>
#include <utility>

#include "upshot/upshot.h"

#include "upshot/internal/flow/guard.h"

namespace upshot {

// A detail that says what the reader can do about an error. An error may have several. summary() and report()
// show each on one line under the error that has it, in the order attached. The public gets a Help only if it
// gets that error's message, and redacted() leaves it out.
struct Help {
  std::string text;

  static constexpr ErrorSpec spec{.format = "%s", .domain = "upshot", .reason = "HELP", .fields = "text"};
  bool operator==(const Help&) const = default;
};

// Calls f, and gives the exit status for main to return. f returns a Status, a Result<void> or a Result<int>.
// Where there are exceptions, one that f throws becomes an error as in catching().
//
// Success gives 0, or the int. An error gives 1, after "error: " and its summary() are written to stderr. If
// stack traces are on, as with UPSHOT_BACKTRACE=1, its report() takes the place of the summary.
template <class F>
[[nodiscard]] int run_main(F&& f, std::source_location origin = std::source_location::current()) {
  using Value = internal::Kept<internal::Caught<F>>;
  static_assert(std::is_void_v<Value> || std::is_same_v<Value, int>,
                "run_main would take this value for an exit status: return a Status or a Result<int>");
  const auto outcome = internal::guard(std::forward<F>(f), origin);
  if (internal::failed(outcome)) return internal::fail_main(internal::status_in(outcome, origin));
  if constexpr (std::is_same_v<Value, int>) return *outcome;
  return 0;
}

}  // namespace upshot

#pragma pop_macro("Status")
