// Prints the findings of an audit as a table.
#include <algorithm>
#include <ostream>
#include <span>
#include <vector>

#include "audit/dropped.h"
#include "text/text.h"
#include "trace/function_names.h"
#include "upshot/testing/internal/audit_step.h"

namespace upshot {
namespace internal::v2 {
namespace {

using testing::Fate;

constexpr std::pair<Fate, std::string_view> kWorstFirst[] = {
    {Fate::Crashed, "Crashed"},       {Fate::Hung, "Hung"},
    {Fate::Swallowed, "Swallowed"},   {Fate::Replaced, "Replaced"},
    {Fate::NotReached, "NotReached"}, {Fate::Returned, "Returned"},
};

constexpr std::size_t kLongestOutcome = 200;

constexpr std::string_view kNoSteps =
    "Nothing was tested. A step is a macro such as UPSHOT_TRY, in code compiled with -DUPSHOT_AUDIT.\n";

// A group of steps that have the same fate for the same reason, such as the function that dropped their
// errors.
struct Finding {
  std::string key;
  std::string heading;
  std::string dropped_at;
  std::vector<std::string> lines = {};
};

void write_row(Text& out, std::string_view fate, std::string_view text) {
  append_escaped(out, upshot::format("%-10s  %s", fate, text));
  out.append("\n");
}

std::string outcome_of(const Status& outcome) { return cut_text(outcome.to_string(), kLongestOutcome); }

// A name alone does not tell functions apart: each file may have a static one of that name, and g++ calls
// every inlined lambda "operator()".
std::string key_of(const Dropper& dropper) {
  if (dropper.function == "operator()") return dropper.place;
  return dropper.function + '\n' + dropper.place.substr(0, dropper.place.rfind(':'));
}

void add_step(const testing::Step& step, std::vector<Finding>& findings) {
  Finding finding;
  if (step.fate == Fate::Swallowed || step.fate == Fate::Replaced) {
    const Dropper dropper = dropper_in(step.dropped);
    finding = {key_of(dropper), "dropped by " + dropper.function, dropper.place};
    if (!dropper.place.empty()) finding.heading += " at " + dropper.place;
    if (dropper.function.empty()) finding.heading = "the error outlived the run, or ended in unknown code";
  } else if (step.fate != Fate::Returned) {
    const bool took_another_way = step.fate == Fate::NotReached;
    finding.heading = took_another_way ? "the run took another way" : step.outcome.message();
    finding.key = finding.heading;
  }
  auto found = std::ranges::find(findings, finding.key, &Finding::key);
  if (found == findings.end()) found = findings.insert(found, finding);

  std::string line = upshot::format("%s:%d in %s", step.where.file(), step.where.line(),
                                    fitted_name(short_name(step.where.function())));
  if (finding.dropped_at != found->dropped_at) line += ", dropped at " + finding.dropped_at;
  const bool shows_outcome =
      step.fate == Fate::Replaced || (step.fate == Fate::NotReached && !step.outcome.ok());
  if (shows_outcome) line += ", giving " + outcome_of(step.outcome);
  found->lines.push_back(std::move(line));
}

}  // namespace

std::ostream& print_audit(std::ostream& out, const testing::Step* steps, std::size_t count,
                          const Status& clean) {
  Text rows(SIZE_MAX);
  std::string totals = upshot::format("%d step%s", count, count == 1 ? "" : "s");
  const char* separator = ": ";
  for (const auto& [fate, name] : kWorstFirst) {
    std::vector<Finding> findings;
    std::size_t of_this_fate = 0;
    for (const testing::Step& step : std::span(steps, count)) {
      if (step.fate != fate) continue;
      add_step(step, findings);
      ++of_this_fate;
    }
    if (of_this_fate != 0)
      totals += upshot::format("%s%d %s", std::exchange(separator, ", "), of_this_fate, name);
    for (const Finding& finding : findings) {
      std::string_view label = name;
      if (!finding.heading.empty()) write_row(rows, std::exchange(label, ""), finding.heading);
      for (const std::string& line : finding.lines) {
        write_row(rows, std::exchange(label, ""), finding.heading.empty() ? line : "  " + line);
      }
    }
  }
  Text warning;
  if (!clean.ok()) append_escaped(warning, "Even with no step failed, the outcome was " + outcome_of(clean));
  return out << totals << '\n'
             << (count == 0 ? kNoSteps : "") << warning.view() << (clean.ok() ? "" : "\n") << rows.view();
}

}  // namespace internal::v2

std::ostream& testing::operator<<(std::ostream& out, Fate fate) {
  const auto* const named =
      std::ranges::find(internal::kWorstFirst, fate, &std::pair<Fate, std::string_view>::first);
  return out << (named != std::end(internal::kWorstFirst) ? named->second : "?");
}

}  // namespace upshot
