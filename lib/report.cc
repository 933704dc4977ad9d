// report(), and the last words of a process that aborts.
#include "report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "attempt.h"
#include "detail.h"
#include "upshot/internal/failure.h"

namespace upshot {
namespace internal {
namespace {

constexpr std::size_t kMostHopsShown = 64;
constexpr std::size_t kDeepestIndent = 32;
constexpr std::size_t kMaxReport = std::size_t{64} << 20;

// "ns::load" of "upshot::Result<int> ns::load(const std::string&) [with T = int]".
std::string_view short_name(std::string_view signature) {
  constexpr std::string_view kClangAnonymous = "(anonymous namespace)::";
  constexpr std::string_view kGccAnonymous = "{anonymous}::";
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t i = 0; i < signature.size(); ++i) {
    const std::string_view rest = signature.substr(i);
    if (depth == 0 && (rest.starts_with(kClangAnonymous) || rest.starts_with(kGccAnonymous))) {
      i = signature.find("::", i) + 1;
      begin = i + 1;
    } else if (depth == 0 && rest.starts_with("operator")) {
      return signature.substr(begin, signature.find('(', i + std::string_view("operator(").size()) - begin);
    } else if (rest[0] == '<' || rest[0] == '>') {
      depth += rest[0] == '<' ? 1 : -1;
    } else if (depth == 0 && rest[0] == '(' && i > begin) {
      return signature.substr(begin, i - begin);
    } else if (depth == 0 && (rest[0] == ' ' || rest[0] == '*' || rest[0] == '&')) {
      begin = i + 1;
    }
  }
  return signature;
}

std::string place_line(std::string_view word, const Location& place) {
  return upshot::format("%-4s %s:%d in %s", word, place.file(), place.line(), short_name(place.function()));
}

void add_places(const Status& error, std::vector<std::string>& lines) {
  const Location origin = error.origin();
  if (origin.line() != 0) lines.push_back(place_line("at", origin));
  std::vector<Location> trace = error.return_trace();
  // A failed check is both the origin and the first hop.
  if (!trace.empty() && trace[0].line() == origin.line() &&
      std::string_view(trace[0].file()) == origin.file()) {
    trace.erase(trace.begin());
  }
  const std::size_t skipped = trace.size() - std::min(trace.size(), kMostHopsShown);
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (i == kMostHopsShown / 2 && skipped != 0) {
      lines.push_back(upshot::format("...  %d more", skipped));
      i += skipped;
    }
    lines.push_back(place_line("via", trace[i]));
  }
}

std::string detail_line(const Node& node) {
  if (node.head.role == Role::kTyped) return upshot::format("type %s", type_name(type_of(node)));
  if (node.head.role == Role::kDetail) return upshot::format("with %s", text_of(node));
  const PortableDetail detail = named_form(node);
  std::string line =
      upshot::format("%s %s/%s", is_the_error(node) ? "type" : "with", detail.domain, detail.reason);
  for (const auto& [name, value] : detail.fields) line += upshot::format(" %s=%s", name, value);
  return line;
}

void add_line(std::string& out, std::size_t indent, std::string_view line) {
  out.append(std::min(indent, kDeepestIndent), ' ');
  append_escaped(out, line);
  out += '\n';
}

void write_report(std::string& out, const Status& status) {
  struct Entry {
    Status error;
    std::size_t indent;
    std::string label;
  };
  for (std::vector<Entry> pending = {{status, 0, ""}}; !pending.empty();) {
    if (out.size() > kMaxReport) return add_line(out, 0, kCutMark);
    const auto [error, indent, label] = std::move(pending.back());
    pending.pop_back();
    const std::string message = message_of(rep_of(error), {.members = false});
    add_line(out, indent, absl::StrCat(label, facts(error.code()).name, ": ", message));
    for (const Node* node : oldest_first(rep_of(error))) {
      if (is_detail(*node)) add_line(out, indent + 2, detail_line(*node));
    }
    for (const std::string& line : debug_lines(error)) add_line(out, indent + 2, line);

    if (const Status cause = error.cause(); !cause.ok()) pending.push_back({cause, indent, "caused by "});
    const std::vector<Status> members = members_of(rep_of(error));
    for (std::size_t i = members.size(); i > 0; --i)
      pending.push_back({members[i - 1], indent + 2, upshot::format("%d. ", i)});
  }
}

}  // namespace

std::vector<std::string> debug_lines(const Status& error) {
  std::vector<std::string> lines;
  for (const Node* node : oldest_first(rep_of(error))) {
    if (node->head.role != Role::kNote) continue;
    lines.push_back(((node->head.flags & kRelayed) != 0 ? "peer " : "with ") + text_of(*node));
  }
  add_places(error, lines);
  if (has_flag(rep_of(error), kHasStack)) {
    lines.emplace_back("stack");
    for (const auto frame : absl::StrSplit(error.stack_trace().to_string(), '\n', absl::SkipEmpty())) {
      lines.push_back(absl::StrCat("  ", frame));
    }
  }
  return lines;
}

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

}  // namespace internal

std::string Status::report() const noexcept {
  if (ok()) return "OK\n";
  std::string out;
  internal::attempt([&] { internal::write_report(out, *this); });
  return out;
}

}  // namespace upshot
