#include "status/debug_lines.h"

#include <algorithm>
#include <string>
#include <vector>

#include "trace/function_names.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kMostHopsShown = 64;

std::string place_line(std::string_view word, const Location& place) {
  const std::string function = fitted_name(short_name(place.function()));
  return upshot::format("%-4s %s:%d%s%s", word, place.file(), place.line(), function.empty() ? "" : " in ",
                        function);
}

void add_places(View error, std::vector<std::string>& lines) {
  const Location origin = error.origin();
  if (origin.line() != 0) lines.push_back(place_line("at", origin));
  const std::vector<Location> trace = hops_after_origin(error);
  const std::size_t skipped = trace.size() - std::min(trace.size(), kMostHopsShown);
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (i == kMostHopsShown / 2 && skipped != 0) {
      lines.push_back(upshot::format("...  %d more", skipped));
      i += skipped;
    }
    lines.push_back(place_line("via", trace[i]));
  }
}

void add_stack_lines(View error, std::vector<std::string>& lines) {
  lines.emplace_back("stack");
  const std::string frames = error.stack_trace().to_string();
  for (std::size_t begin = 0, end = 0; (end = frames.find('\n', begin)) != std::string::npos;
       begin = end + 1) {
    lines.push_back("  " + frames.substr(begin, end - begin));
  }
}

}  // namespace

std::vector<Location> hops_after_origin(View error) {
  const Location origin = error.origin();
  std::vector<Location> trace = error.return_trace();
  if (!trace.empty() && trace[0].line() == origin.line() &&
      std::string_view(trace[0].file()) == origin.file()) {
    trace.erase(trace.begin());
  }
  return trace;
}

std::vector<std::string> trace_lines(View error) {
  std::vector<std::string> lines;
  add_places(error, lines);
  if (error.has_stack()) add_stack_lines(error, lines);
  return lines;
}

void for_each_debug_line(View error, const std::function<bool(std::string_view)>& take) {
  for (const Extra& extra : error.extras()) {
    if (extra.is_note() && !take((extra.is_outside() ? "peer " : "with ") + extra.text())) return;
  }
  for (const std::string& line : trace_lines(error)) {
    if (!take(line)) return;
  }
}

}  // namespace upshot::internal::v2
