// A whole audit: the clean run, and then a run for each step.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "audit/accepted.h"
#include "audit/run.h"
#include "audit/step_names.h"
#include "port/child.h"
#include "port/crash_note.h"
#include "record/marks.h"

namespace upshot::internal::v2 {
namespace {

using testing::Fate;
using testing::Step;

std::string from_environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

class Auditor {
 public:
  Auditor(const AuditPlan& plan, AuditNotes& notes)
      : plan_(plan), notes_(notes), accepted_(plan.accepted, notes.lines) {}

  // Returns what becomes Audit::clean.
  Status audit(Callback<const Step&> take) {
    notes_.has_check = plan_.check != nullptr;
    if (plan_.forks) plan_.save_coverage();  // Otherwise each child would add the counts so far again.
    if (Status failure = prepare(); !failure.ok()) return failure;
    const Run clean = run(plan_, nullptr);
    if (const Status damage = perform(plan_.check); !damage.ok())
      return clean.outcome.also(damage.context("checking the clean run"));
    if (clean.fate == Fate::Leaked)
      return clean.outcome.also(Internal("the clean run leaked memory").with_origin({}));

    list_steps(clean.routes);
    const std::string only = from_environment("UPSHOT_AUDIT_ONLY");
    const Status failure = only.empty() ? fail_all() : fail_only(only);
    if (only.empty() && failure.ok()) {
      const bool rewrites = clean.outcome.ok() && from_environment("UPSHOT_AUDIT_ACCEPT") == "1";
      rewrites ? accepted_.rewrite(steps_, notes_.has_check) : accepted_.note_lapsed_lines(steps_);
    }
    for (Step& step : steps_) {
      step.accepted = accepted_.accepts(step);
      take(step);
    }
    return clean.outcome.also(failure);
  }

 private:
  static Run read(Run done) {
    mark_read(StatusAccess::rep(done.outcome));
    return done;
  }

  static Run run(const AuditPlan& plan, const Target* target) {
    if (!plan.forks) return read(run_here(plan, target));
    return read(run_forked(plan, [&] {
      Run done = run_here(plan, target);
      if (has_leaked()) done.fate = Fate::Leaked;
      return done;
    }));
  }

  Status perform(const Action* action) const {
    if (action == nullptr) return {};
    const auto work = [&] {
      Run done;
      (*action)(done.outcome);
      return done;
    };
    return read(plan_.forks ? run_forked(plan_, work) : work()).outcome;
  }

  Status prepare() const { return perform(plan_.set_up).context("setting up"); }

  void list_steps(const std::vector<Route>& routes) {
    for (const Route& route : routes) {
      Step step{.where = route.place.where, .path = route.path, .file = route.first_file};
      if (route.place.file_caller != nullptr) step.call = plain_call_name(route.place.text);
      if (route.times == 0) {
        notes_.left_out_paths = true;
        notes_.lines += upshot::format("Only %d paths were tested to %s\n", kMostPaths, place_of(step));
        continue;
      }
      add(step, route, 1);
      step.is_last_time = true;
      step.file = route.last_file;
      if (route.times > 1) add(step, route, route.times);
    }
  }

  void add(const Step& step, const Route& route, std::uint64_t time) {
    steps_.push_back(step);
    targets_.push_back({&route, time, "", false});
  }

  // Reading names maps memory, so where it can, this comes after the runs. A library that a run loads then
  // lies at the same address each time.
  void name_steps() {
    std::vector<std::string_view> texts;
    texts.reserve(targets_.size());
    for (const Target& target : targets_) texts.push_back(target.route->place.text);
    give_ids(steps_, texts);
  }

  Status fail(const AuditPlan& plan, Step& step, Target target) const {
    if (Status failure = prepare(); !failure.ok()) return failure;
    if (!plan.forks) {
      target.words = upshot::format(
          "upshot: the audit had failed the step at %s in this run. To go on after a crash, use "
          "fail_each_step_forked.\n",
          place_of(step));
    }
    const Run done = run(plan, &target);
    step.outcome = done.outcome;
    step.dropped = done.dropped;
    step.damage = perform(plan_.check);
    step.fate = step.damage.ok() ? done.fate : Fate::Damaged;
    return {};
  }

  Status fail_all() {
    Status failure;
    std::size_t done = 0;
    while (done < steps_.size() && (failure = fail(plan_, steps_[done], targets_[done])).ok()) ++done;
    name_steps();
    steps_.resize(done);
    return failure;
  }

  Status fail_only(const std::string& id) {
    name_steps();
    const auto found = std::ranges::find(steps_, id, &Step::id);
    if (found == steps_.end()) {
      steps_.clear();
      return NotFound("no step of this audit has the id '%s' that UPSHOT_AUDIT_ONLY gives", id)
          .with_origin({});
    }
    Target target = targets_[static_cast<std::size_t>(found - steps_.begin())];
    target.stops_a_debugger = true;
    steps_ = {*found};
    AuditPlan here = plan_;
    here.forks = false;
    return fail(here, steps_[0], target);
  }

  const AuditPlan& plan_;
  AuditNotes& notes_;
  AcceptedFile accepted_;
  std::vector<Step> steps_;
  std::vector<Target> targets_;  // One for each step.
};

}  // namespace

Status run_audit(const AuditPlan& plan, AuditNotes& notes, Callback<const Step&> take) {
  CrashNote::watch_exit();
  Status clean = Auditor(plan, notes).audit(take);
  mark_read(StatusAccess::rep(clean));
  return clean;
}

}  // namespace upshot::internal::v2
