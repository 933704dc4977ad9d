// report(): an error and everything that it holds, as text for a developer.
#include <algorithm>
#include <optional>
#include <unordered_map>
#include <vector>

#include "record/marks.h"
#include "status/debug_lines.h"

namespace upshot {
namespace internal::v2 {
namespace {

constexpr std::size_t kDeepestIndent = 32;
// A repeated member is written out again if it has no members or cause, and took at most this many bytes. Any
// other repeated error refers to the line where it first appeared.
constexpr std::size_t kLongestRepeat = 1024;

class Reporter {
 public:
  explicit Reporter(Text& out) : out_(out) {}

  void write(View top) {
    // No error is inside itself, so the outermost one need not be remembered.
    write_lines(top, 0, "");
    queue_parts(top, 0, 0);
    while (!pending_.empty() && !out_.full()) {
      Pending& next = pending_.back();
      if (!next.members.done()) {
        write_next_member(next);
        continue;
      }
      const View cause = next.cause;
      const std::size_t indent = next.indent_of_cause;
      pending_.pop_back();
      if (!cause.ok()) write_error(cause, indent, "caused by ", false);
    }
  }

 private:
  // The members and the cause that remain to be written, for an error whose own lines are done.
  struct Pending {
    Members members;
    View cause;
    std::size_t indent;
    // A member's cause is indented further, or it would look like the cause of the join.
    std::size_t indent_of_cause;
    std::uint64_t members_before = 0;
  };

  struct Spelled {
    std::size_t line;
    bool is_short;
  };

  void start_line(std::size_t indent) { out_.append(std::min(indent, kDeepestIndent), ' '); }
  void end_line() {
    out_.append("\n");
    ++lines_;
  }
  bool write_line(std::size_t indent, std::string_view text) {
    start_line(indent);
    append_escaped(out_, text);
    end_line();
    return !out_.full();
  }

  void write_error(View error, std::size_t indent, std::string_view label, bool is_member) {
    const auto [spelled, is_first] = errors_.try_emplace(error.identity(), Spelled{lines_ + 1, false});
    if (!is_first && !(is_member && spelled->second.is_short)) {
      write_line(indent, upshot::format("%s%s, as on line %d", label, error_name(error.code()),
                                        spelled->second.line));
      return;
    }
    const std::size_t before = out_.view().size();
    write_lines(error, indent, label);
    const bool is_short = out_.view().size() - before <= kLongestRepeat;
    const bool has_parts = queue_parts(error, indent, is_member ? indent + 2 : indent);
    if (is_first) spelled->second.is_short = is_short && !has_parts;
  }

  // Writes all of an error but its members and its cause.
  void write_lines(View error, std::size_t indent, std::string_view label) {
    start_line(indent);
    out_.append(label);
    out_.append(error_name(error.code()));
    out_.append(": ");
    append_escaped(out_, error.message({.members = false}));
    end_line();
    for (const Extra& extra : error.extras()) {
      if (!extra.is_note() && !out_.full()) write_detail(indent + 2, extra);
    }
    for_each_debug_line(error, [&](std::string_view line) { return write_line(indent + 2, line); });
  }

  // Queues the error's members and its cause, and returns whether it has any.
  bool queue_parts(View error, std::size_t indent, std::size_t indent_of_cause) {
    if (error.join().ok() && error.cause().ok()) return false;
    const bool lists_members = !error.join().ok() && !refer_back(error, indent + 2, 0);
    pending_.push_back({Members(lists_members ? error : View()), error.cause(), indent, indent_of_cause});
    return true;
  }

  void write_detail(std::size_t indent, const Extra& detail) {
    if (const std::optional<std::string> help = detail.help())
      return void(write_line(indent, "help: " + *help));
    start_line(indent);
    out_.append(detail.is_the_error() ? "type " : "with ");
    if (detail.is_object()) {
      append_escaped(out_, detail.is_the_error() ? std::string(detail.type_name()) : detail.text());
    } else {
      const NamedDetail named = detail.named();
      append_escaped(out_, upshot::format("%s/%s", named.domain, named.reason));
      for (const auto& [name, value] : named.fields)
        append_escaped(out_, upshot::format(" %s=%s", name, value));
    }
    end_line();
  }

  // If this join's members were listed earlier, writes a reference to that line and returns true. Otherwise
  // the caller must list them next.
  bool refer_back(View error, std::size_t indent, std::uint64_t members_before) {
    const auto [listed, is_first] = joins_.try_emplace(error.join().identity(), lines_ + 1);
    if (is_first) return false;
    write_line(indent, upshot::format("%d-%d. as from line %d", saturating_add(members_before, 1),
                                      saturating_add(members_before, error.member_count()), listed->second));
    return true;
  }

  void write_next_member(Pending& join) {
    const View member = join.members.front();
    const std::size_t indent = join.indent + 2;
    if (member.is_plain_join() && !refer_back(member, indent, join.members_before))
      return join.members.open();
    join.members.take();
    join.members_before = saturating_add(join.members_before, member.count_as_member());
    if (!member.is_plain_join())
      write_error(member, indent, upshot::format("%d. ", join.members_before), true);
  }

  Text& out_;
  std::size_t lines_ = 0;
  std::vector<Pending> pending_;
  std::unordered_map<std::uintptr_t, Spelled> errors_;
  std::unordered_map<std::uintptr_t, std::size_t> joins_;  // The line of each join's first member.
};

}  // namespace
}  // namespace internal::v2

std::string Status::report() const noexcept {
  if (ok()) return "OK\n";
  internal::note_reading(*this);
  internal::Text out(internal::kMaxReport - 1);
  const bool whole = internal::attempt([&] { internal::Reporter(out).write(internal::View(*this)); });
  if (!whole) out.append(internal::kCutMark);
  std::string report = out.to_string();
  if (!report.empty() && !report.ends_with('\n')) internal::attempt([&] { report += '\n'; });
  return report;
}

}  // namespace upshot
