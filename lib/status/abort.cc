// Prints a message, or gives it to the abort handler, and aborts the process.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "port/crash_note.h"
#include "text/text.h"
#include "upshot/status.h"

namespace upshot {
namespace {

constinit std::atomic<void (*)(const Status&, std::string_view)> abort_handler = nullptr;
constinit thread_local const std::string_view* words_in_handler = nullptr;

void print_to_stderr(std::string_view words) {
  std::fwrite(words.data(), 1, words.size(), stderr);
  std::fflush(stderr);
}

}  // namespace

auto set_abort_handler(void (*handler)(const Status& error, std::string_view text)) noexcept
    -> decltype(handler) {
  return abort_handler.exchange(handler);
}

namespace internal::v2 {

UPSHOT_INTERNAL_NOINLINE void die(const char* why, const Status& status) noexcept {
  const std::string report = status.ok() ? "" : status.report();
  Text text(SIZE_MAX);
  append(text, "upshot: %s\n", {to_argument(why)});
  text.append(report.empty() && !status.ok() ? error_name(status.code()) : report);
  text.append(CrashNote::take());
  const std::string_view words = text.finish();

  // If the handler throws, or causes another call of die(), the text that it was given goes to stderr
  // instead.
  const std::string_view* const earlier = std::exchange(words_in_handler, &words);
  if (earlier != nullptr) print_to_stderr(*earlier);
  const auto handler = earlier == nullptr ? abort_handler.load() : nullptr;
  if (handler == nullptr || !attempt([&] { handler(status, words); })) print_to_stderr(words);
  std::abort();
}

}  // namespace internal::v2
}  // namespace upshot
