// Judges an audit, and prints its findings as a table.
#include <algorithm>
#include <ostream>
#include <span>
#include <vector>

#include "audit/dropped.h"
#include "audit/step_names.h"
#include "text/text.h"
#include "text/unicode.h"

namespace upshot {
namespace internal::v2 {
namespace {

using testing::Fate;
using testing::Step;

constexpr std::size_t kWidth = 120;
constexpr std::size_t kStepsShown = 3;

// A group of steps that have the same fate for the same cause, such as the function that dropped their
// errors.
struct Finding {
  std::string key;
  std::string heading;
  std::vector<const Step*> steps = {};
};

Finding finding_for(const Step& step) {
  const auto with = [](const std::string& heading) { return Finding{heading, heading}; };
  switch (step.fate) {
    case Fate::Damaged:
      return {upshot::format("%x %s", step.damage.fingerprint(), step.call), step.damage.to_string()};
    case Fate::Crashed:
    case Fate::Hung:
      return with(step.outcome.message());
    case Fate::Leaked:
      return with("AddressSanitizer's report is on stderr");
    case Fate::NotReached:
      return with("the run took another way");
    case Fate::Returned:
      return with("the run failed, as it should");
    case Fate::Swallowed:
    case Fate::Replaced:
      break;
  }
  if (!step.call.empty()) return with("the run succeeded after a failed " + step.call);
  const Dropper dropper = dropper_in(step.dropped, step.path);
  if (dropper.function.empty())
    return with("the error left through an Adapter, outlived the run or ended in unknown code");
  return with("dropped by " + dropper.function + (dropper.place.empty() ? "" : " at " + dropper.place));
}

// Shortens the first word that is a path, by leaving out its first folders.
std::string with_shorter_path(std::string line) {
  while (line.size() > kWidth) {
    const std::size_t first = line.find('/');
    const std::size_t next = line.find_first_of("/ ", first + 1);
    if (first == std::string::npos || next == std::string::npos || line[next] != '/') break;
    const std::size_t start = line.rfind(' ', first) + 1;
    line.replace(start, next - start, "...");
  }
  return line;
}

class Table {
 public:
  explicit Table(std::ostream& out) : out_(out) {}

  void write_line(std::string_view text) {
    Text escaped(SIZE_MAX);
    append_escaped(escaped, text);
    const std::string line = with_shorter_path(std::string(escaped.view()));
    std::size_t size = line.size() <= kWidth ? line.size() : kWidth - 3;
    while (size < line.size() && size > 0 && is_continuation(line[size])) --size;
    out_ << line.substr(0, size) << (size < line.size() ? "...\n" : "\n");
  }

  // Prose is wrapped, since any part of it may matter.
  void write_prose(std::string_view text) {
    while (text.size() > kWidth && text.rfind(' ', kWidth) != std::string_view::npos) {
      const std::size_t end = text.rfind(' ', kWidth);
      write_line(text.substr(0, end));
      text.remove_prefix(end + 1);
    }
    write_line(text);
  }

  void write_findings(std::string_view fate, const std::vector<const Step*>& steps) {
    std::vector<Finding> findings;
    for (const Step* step : steps) {
      const Finding finding = finding_for(*step);
      auto found = std::ranges::find(findings, finding.key, &Finding::key);
      if (found == findings.end()) found = findings.insert(found, finding);
      found->steps.push_back(step);
    }
    for (const Finding& finding : findings) {
      write_line(upshot::format("%-10s  %s", fate, finding.heading));
      for (const Step* step : std::span(finding.steps).first(std::min(finding.steps.size(), kStepsShown))) {
        write_step(*step);
        if (step->fate == Fate::Damaged && step->damage.to_string() != finding.heading)
          write_line(upshot::format("%18sleaving %s", "", step->damage));
      }
      if (finding.steps.size() > kStepsShown)
        write_line(upshot::format("  and %d more, %d in all", finding.steps.size() - kStepsShown,
                                  finding.steps.size()));
    }
  }

 private:
  void write_step(const Step& step) {
    write_line(
        upshot::format("  %-14s  %s%s", step.id, place_of(step), step.is_last_time ? ", the last time" : ""));
    const std::vector<std::string> functions = functions_on(step.path);
    // The line above has named the function of a macro.
    const auto callers = std::span(functions).subspan(step.call.empty() && !functions.empty() ? 1 : 0);
    std::string label = "from";
    // A long path goes on to a second line, and is then cut.
    for (std::size_t start = 0, lines = 0; start < callers.size() && lines < 2; ++lines) {
      std::size_t count = lines == 0 ? 1 : callers.size() - start;
      while (start + count < callers.size() &&
             chain_of(callers.subspan(start, count + 1)).size() <= kWidth - 23)
        ++count;
      write_line(upshot::format("%18s%4s %s", "", std::exchange(label, "<"),
                                chain_of(callers.subspan(start, count))));
      start += count;
    }
    if (step.fate == Fate::Replaced || (step.fate == Fate::NotReached && !step.outcome.ok()))
      write_line(upshot::format("%18sgiving %s", "", step.outcome));
  }

  std::ostream& out_;
};

bool is_new_finding(const Step& step, const AuditNotes& notes) {
  return !step.accepted && is_finding(step, notes.has_check);
}

std::string totals_of(std::span<const Step> steps) {
  std::string totals = upshot::format("%d step%s", steps.size(), steps.size() == 1 ? "" : "s");
  const char* separator = ": ";
  for (const auto& [fate, name] : kWorstFirst) {
    if (const auto count = std::ranges::count(steps, fate, &Step::fate))
      totals += upshot::format("%s%d %s", std::exchange(separator, ", "), count, name);
  }
  return totals;
}

}  // namespace

bool has_passed(std::span<const Step> steps, const Status& clean, const AuditNotes& notes) noexcept {
  return clean.ok() && !notes.left_out_paths &&
         std::ranges::any_of(steps, [](const Step& step) { return step.fate != Fate::NotReached; }) &&
         std::ranges::none_of(steps, [&](const Step& step) { return is_new_finding(step, notes); });
}

std::ostream& print_audit(std::ostream& out, std::span<const Step> steps, const Status& clean,
                          const AuditNotes& notes) {
  Table table(out);
  table.write_line(totals_of(steps));
  if (!clean.ok()) {
    table.write_prose("With no step failed, the outcome was " + cut_text(clean.to_string(), 4 * kWidth));
  } else if (steps.empty()) {
    table.write_prose(
        "Nothing was tested. A step is a macro such as UPSHOT_TRY in code compiled with -DUPSHOT_AUDIT, or a "
        "file call in a program that includes upshot/testing/audit_io.h.");
  }

  std::size_t accepted = 0;
  std::size_t harmless = 0;
  for (const auto& [fate, name] : kWorstFirst) {
    std::vector<const Step*> shown;
    for (const Step& step : steps) {
      if (step.fate != fate) continue;
      const bool is_harmless = fate == Fate::Swallowed && !is_finding(step, notes.has_check);
      step.accepted ? void(++accepted) : is_harmless ? void(++harmless) : shown.push_back(&step);
    }
    table.write_findings(name, shown);
  }

  if (harmless != 0)
    table.write_line(upshot::format("Swallowed file calls after which the check held: %d", harmless));
  if (accepted != 0) table.write_line(upshot::format("Accepted: %d", accepted));
  for (std::string_view rest = notes.lines; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1))
    table.write_prose(rest.substr(0, rest.find('\n')));
  if (std::ranges::any_of(steps, [&](const Step& step) { return is_new_finding(step, notes); })) {
    table.write_line("To debug one step, run the test with UPSHOT_AUDIT_ONLY set to its id.");
    table.write_line(
        "To write these findings to the audit's accepted file, run it with UPSHOT_AUDIT_ACCEPT=1.");
  }
  return out;
}

}  // namespace internal::v2

std::ostream& testing::operator<<(std::ostream& out, Fate fate) { return out << internal::name_of(fate); }

}  // namespace upshot
