#include "audit/run.h"

#include <atomic>
#include <optional>
#include <set>
#include <tuple>

#include "audit/dropped.h"
#include "port/crash_note.h"
#include "port/lock.h"
#include "record/build.h"
#include "record/intern.h"
#include "record/marks.h"
#include "upshot/internal/flow/steps.h"

namespace upshot::internal::v2 {
namespace {

using testing::Fate;

// The injected error is the one with which the audit fails a step. It has a detail of this domain, whose
// reason holds the number of its run. So it is still recognised after detached(), redacted() or a trip
// through another library, though not once it has been reduced to text.
constexpr const char* kAuditDomain = "upshot.audit";

auto key_of(const StepPlace& place) {
  return std::tuple(place.where.line(), place.column, place.text, std::string_view(place.where.file()));
}

struct Running {
  unsigned number;
  const StepPlace* target;
  Code code;
  Run run = {};
  std::set<decltype(key_of({}))> found = {};
  bool has_injected = false;
};

constinit Running* running = nullptr;  // Lock::kAudit guards it, and what it points to.
constinit std::atomic<unsigned> running_number = 0;
constinit std::atomic<unsigned> last_number = 0;

// Records where the injected error of run `number` was dropped, unless that is known already.
void note_drop(unsigned number) {
  const StackTrace stack = Dropping::stack();
  const Lock lock(Lock::kAudit);
  if (running != nullptr && running->number == number && running->run.step.dropped.empty())
    running->run.step.dropped = stack;
}

// The injected error also holds its run's number as an object of this type. The object is destroyed with the
// error's last copy, which tells the audit where that copy was dropped.
constinit const ObjectType kWitness = [] {
  ObjectType type = foreign_type<unsigned>();
  type.destroy = [](void* number) { note_drop(*static_cast<const unsigned*>(number)); };
  return type;
}();

std::string reason_for(unsigned number) { return upshot::format("RUN_%d", number); }

Status injected_error(unsigned number, Code code, std::source_location where, const void* caller) {
  Status error = new_message(code, Source::kProgram, "the audit failed this step", {}, {where, caller});
  attempt([&] { add_named(error, Source::kProgram, {kAuditDomain, reason_for(number), {}}, false); });
  add_foreign(error, kWitness, &number);
  return error;
}

// While an Entered lives, every step reports to its run.
class Entered {
 public:
  explicit Entered(Running& run) {
    if (!enter(run)) die("an audit was started while another was running", Status());
  }
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;
  ~Entered() {
    const Lock lock(Lock::kAudit);
    running = nullptr;
    running_number = 0;
  }

 private:
  static bool enter(Running& run) {
    const Lock lock(Lock::kAudit);
    if (running != nullptr) return false;
    running = &run;
    running_number = run.number;
    return true;
  }
};

}  // namespace

UPSHOT_INTERNAL_NOINLINE Rep reach_step(StepState& state, std::source_location where,
                                        const char* text) noexcept {
  const unsigned number = running_number.load(std::memory_order_relaxed);
  const std::atomic_ref last_run(state.last_run);
  if (number == 0 || last_run.load(std::memory_order_relaxed) == number) return 0;
  Code code = Code::Ok;
  {
    const Lock lock(Lock::kAudit);
    if (running == nullptr || running->number != number) return 0;
    last_run.store(number, std::memory_order_relaxed);
    const StepPlace place{where, where.column(), text};
    if (running->target == nullptr) {
      attempt([&] {
        const StepPlace kept{intern(place.where), place.column, intern(text)};
        if (running->found.insert(key_of(kept)).second) running->run.places.push_back(kept);
      });
      return 0;
    }
    if (key_of(place) != key_of(*running->target) || std::exchange(running->has_injected, true)) return 0;
    code = running->code;
  }
  Status error = injected_error(number, code, where, UPSHOT_INTERNAL_CALLER);
  return StatusAccess::take(error);
}

void note_unread_drop(const Status& error) noexcept {
  if (const void* const number = find_foreign(error, kWitness))
    note_drop(*static_cast<const unsigned*>(number));
}

Run run_here(const AuditPlan& plan, const StepPlace* target) {
  Running state{++last_number, target, failure_code(plan.code)};
  Status outcome;
  {
    const Entered entered(state);
    std::optional<CrashNote> note;
    if (target != nullptr && !plan.forks) {
      note.emplace(
          upshot::format("upshot: the audit had failed the step at %s:%d in this run. To go on after a "
                         "crash, use fail_each_step_forked.\n",
                         target->where.file(), target->where.line()));
    }
    plan.run(outcome);
  }
  testing::Step& step = state.run.step;
  step.outcome = outcome;
  if (!state.has_injected) return std::move(state.run);
  step.fate = outcome.ok()                                                   ? Fate::Swallowed
              : holds_named(outcome, kAuditDomain, reason_for(state.number)) ? Fate::Returned
                                                                             : Fate::Replaced;
  if (step.fate == Fate::Returned) step.dropped = {};
  return std::move(state.run);
}

Status run_audit(const AuditPlan& plan, Callback<const testing::Step&> take) {
  const auto run = [&](const StepPlace* target) {
    Run done = plan.forks ? run_forked(plan, target) : run_here(plan, target);
    mark_read(StatusAccess::rep(done.step.outcome));
    return done;
  };
  const Run first = run(nullptr);
  for (const StepPlace& place : first.places) {
    testing::Step step = run(&place).step;
    step.where = place.where;
    take(step);
  }
  return first.step.outcome;
}

}  // namespace upshot::internal::v2
