#include "status/debug_lines.h"

#include <algorithm>
#include <string>
#include <vector>

#include "trace/function_names.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kMostHopsShown = 64;

bool take_place(std::string_view label, const Location& place, const TakeLine& take) {
  const std::string function = fitted_name(short_name(place.function()));
  Text line;
  line.append(label);
  line.append(place.file());
  line.append(":");
  line.append_integer(place.line());
  if (!function.empty()) line.append(" in ");
  line.append(function);
  return take(line.finish());
}

bool take_places(View error, const TakeLine& take) {
  const Location origin = error.origin();
  if (origin.line() != 0 && !take_place("at   ", origin, take)) return false;
  const std::vector<Location> trace = hops_after_origin(error);
  const std::size_t skipped = trace.size() - std::min(trace.size(), kMostHopsShown);
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (i == kMostHopsShown / 2 && skipped != 0) {
      if (!take(upshot::format("...  %d more", skipped))) return false;
      i += skipped;
    }
    if (!take_place("via  ", trace[i], take)) return false;
  }
  return true;
}

}  // namespace

std::vector<Location> hops_after_origin(View error) {
  std::vector<Location> trace = error.return_trace();
  if (trace.empty()) return trace;
  const Location origin = error.origin();
  if (trace[0].line() == origin.line() && std::string_view(trace[0].file()) == origin.file()) {
    trace.erase(trace.begin());
  }
  return trace;
}

void for_each_trace_line(View error, const TakeLine& take) {
  if (!take_places(error, take) || !error.has_stack() || !take("stack")) return;
  const std::string frames = error.stack_trace().to_string();
  for (std::size_t begin = 0, end = 0; (end = frames.find('\n', begin)) != std::string::npos;
       begin = end + 1) {
    if (!take("  " + frames.substr(begin, end - begin))) return;
  }
}

void for_each_debug_line(View error, const TakeLine& take) {
  for (const Extra& extra : error.extras()) {
    if (extra.is_note() && !take((extra.is_outside() ? "peer " : "with ") + extra.text())) return;
  }
  for_each_trace_line(error, take);
}

}  // namespace upshot::internal::v2
