// summary(): an error as text for a program's end users, who cannot change its code.
#include <algorithm>
#include <unordered_set>
#include <vector>

#include "record/marks.h"
#include "record/view.h"

namespace upshot {
namespace internal::v2 {
namespace {

constexpr std::size_t kDeepestSummaryIndent = 32;

class Summariser {
 public:
  explicit Summariser(Text& out) : out_(out) {}

  void write(View top) {
    write_error(top, 0, 2);
    while (!pending_.empty() && !out_.full()) {
      Pending& next = pending_.back();
      const std::size_t indent = next.indent;
      if (next.members.done()) {
        const View cause = next.cause;
        pending_.pop_back();
        if (!cause.ok()) write_error(cause, indent, indent, "caused by: ");
      } else if (const View member = next.members.front(); !member.is_plain_join()) {
        write_error(next.members.take(), indent, indent + 2);
      } else if (is_new(member.join())) {
        next.members.open();
      } else {
        next.members.take();
      }
    }
  }

 private:
  // The members or the cause that remain to be written, for an error whose own line is done.
  struct Pending {
    Members members;
    View cause;
    std::size_t indent;
  };

  void write_line(std::size_t indent, std::string_view label, std::string_view text) {
    if (indent != 0) out_.append("\n");
    out_.append(std::min(indent, kDeepestSummaryIndent), ' ');
    out_.append(label);
    append_escaped(out_, text);
  }

  bool is_new(View error) { return spelled_.insert(error.identity()).second; }

  // Writes the error's line, and queues its members and its cause unless they have been listed already.
  void write_error(View error, std::size_t indent, std::size_t indent_of_cause, std::string_view label = "") {
    write_line(indent, label, error.message({.hints = Hints::kNecessary, .members = false}));
    for (const Extra& extra : error.extras()) {
      if (const std::optional<std::string> help = extra.help()) write_line(indent + 2, "help: ", *help);
    }
    const View cause = error.cause();
    if (!cause.ok() && causes_.insert(cause.identity()).second) {
      pending_.push_back({Members(View()), cause, indent_of_cause});
    }
    if (!error.join().ok() && is_new(error.join())) pending_.push_back({Members(error), View(), indent + 2});
  }

  Text& out_;
  std::vector<Pending> pending_;
  std::unordered_set<std::uintptr_t> spelled_;  // The joins whose members have been listed.
  std::unordered_set<std::uintptr_t> causes_;
};

}  // namespace
}  // namespace internal::v2

std::string Status::summary() const noexcept {
  if (ok()) return {};
  internal::note_reading(*this);
  internal::Text out(internal::kMaxReport);
  if (!internal::attempt([&] { internal::Summariser(out).write(internal::View(*this)); })) {
    out.append(internal::kCutMark);
  }
  return out.to_string();
}

}  // namespace upshot
