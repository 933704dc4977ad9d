#include "audit/run.h"

#include <atomic>
#include <map>
#include <optional>
#include <tuple>

#include "audit/call_path.h"
#include "audit/dropped.h"
#include "port/crash_note.h"
#include "port/files.h"
#include "port/lock.h"
#include "port/saved_errno.h"
#include "record/build.h"
#include "record/intern.h"
#include "record/marks.h"
#include "trace/symbolize.h"
#include "upshot/internal/flow/steps.h"

namespace upshot::internal::v2 {
namespace {

using testing::Fate;

// The injected error is the one with which the audit fails a macro. It has a detail of this domain, whose
// reason holds the number of its run. So it is still recognised after detached(), redacted() or a trip
// through another library, though not once it has been reduced to text.
constexpr const char* kAuditDomain = "upshot.audit";

auto key_of(const StepPlace& place) {
  return std::tuple(place.where.line(), place.column, reinterpret_cast<std::uintptr_t>(place.file_caller),
                    place.text, std::string_view(place.where.file()));
}

struct Running {
  unsigned number;
  const Target* target;
  Code code;
  Run run = {};
  // For each place, the index in run.routes of each path to it.
  std::map<decltype(key_of({})), std::map<std::uint64_t, std::size_t>> found = {};
  std::uint64_t times = 0;  // How often this run has come the target's way.
  bool has_lost_sight = false;

  bool has_failed() const { return target != nullptr && times >= target->time; }
};

constinit Running* running = nullptr;  // Lock::kAudit guards it, and what it points to.
constinit std::atomic<unsigned> running_number = 0;
constinit std::atomic<unsigned> last_number = 0;
constinit thread_local bool does_own_work = false;

// Calls f with the state of run `number`, under the lock. Returns false if that run is over, and else what f
// does.
template <class F>
bool in_run(unsigned number, F f) {
  const OwnWork own;
  const Lock lock(Lock::kAudit);
  return running != nullptr && running->number == number && f(*running);
}

// Records where the injected error of run `number` was dropped, unless that is known already.
void note_drop(unsigned number) {
  const StackTrace stack = Dropping::stack();
  in_run(number, [&](Running& state) {
    if (state.run.dropped.empty()) state.run.dropped = stack;
    return true;
  });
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

// Whether the run needs to know the path to this place. If not, it never will.
bool is_wanted(unsigned number, const StepPlace& place) {
  return in_run(number, [&](const Running& state) {
    return state.target == nullptr ||
           (!state.has_failed() && key_of(place) == key_of(state.target->route->place));
  });
}

void record_route(Running& state, StepPlace place, const CallPath& path, std::string_view file) {
  auto paths = state.found.find(key_of(place));
  if (paths == state.found.end()) {
    place = {intern(place.where), place.column, intern(place.text), place.file_caller};
    paths = state.found.try_emplace(key_of(place)).first;
  } else {
    place = state.run.routes[paths->second.begin()->second].place;
  }
  const std::uint64_t key = path.key();
  auto known = paths->second.find(key);
  if (known == paths->second.end()) {
    if (paths->second.size() > kMostPaths) return;
    state.run.routes.push_back({place, key, 0, path.trace(), std::string(file)});
    known = paths->second.emplace(key, state.run.routes.size() - 1).first;
    if (paths->second.size() > kMostPaths) return;
  } else if (state.run.routes[known->second].times == 0) {
    return;
  }
  Route& route = state.run.routes[known->second];
  ++route.times;
  route.last_file = file;
}

// Takes note of a step that is_wanted(), and returns whether to fail it.
bool arrive_at(unsigned number, const StepPlace& place, const void* caller, std::string_view file) noexcept {
  bool stops_a_debugger = false;
  const auto decide = [&] {
    const CallPath path(caller);  // This takes the loader's lock, and so is done outside the audit's.
    return in_run(number, [&](Running& state) {
      if (state.target == nullptr) return record_route(state, place, path, file), false;
      if (path.key() != state.target->route->key || ++state.times != state.target->time) return false;
      stops_a_debugger = state.target->stops_a_debugger;
      state.has_lost_sight = place.file_caller != nullptr;
      return true;
    });
  };
  const bool fails = attempt(decide, false);
  if (stops_a_debugger) stop_in_debugger();
  return fails;
}

// The number of the run in which this thread's steps count, or 0.
unsigned current_run() noexcept {
  const unsigned number = running_number.load(std::memory_order_relaxed);
  return number == 0 || OwnWork::is_under_way() || is_reading_a_trace() ? 0 : number;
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

UPSHOT_INTERNAL_NOINLINE OwnWork::OwnWork() noexcept : outer_(std::exchange(does_own_work, true)) {}
UPSHOT_INTERNAL_NOINLINE OwnWork::~OwnWork() { does_own_work = outer_; }
UPSHOT_INTERNAL_NOINLINE bool OwnWork::is_under_way() noexcept { return does_own_work; }

UPSHOT_INTERNAL_NOINLINE Rep reach_step(StepState& state, std::source_location where,
                                        const char* text) noexcept {
  const std::atomic_ref idle_in_run(state.idle_in_run);
  if (idle_in_run.load(std::memory_order_relaxed) == running_number.load(std::memory_order_relaxed)) return 0;
  const unsigned number = current_run();
  if (number == 0) return 0;
  const OwnWork own;
  const SavedErrno saved;
  const StepPlace place{where, where.column(), text};
  if (!is_wanted(number, place)) {
    idle_in_run.store(number, std::memory_order_relaxed);
    return 0;
  }
  if (!arrive_at(number, place, UPSHOT_INTERNAL_CALLER, "")) return 0;
  Code code = Code::Internal;
  in_run(number, [&](const Running& run) { return code = run.code, true; });
  Status error = injected_error(number, code, where, UPSHOT_INTERNAL_CALLER);
  return StatusAccess::take(error);
}

bool reach_file_call(const char* name, const char* path, int descriptor, const void* caller) noexcept {
  const unsigned number = path != nullptr || descriptor > 2 ? current_run() : 0;
  if (number == 0) return false;
  const OwnWork own;
  const SavedErrno saved;
  const StepPlace place{.text = name, .file_caller = caller};
  if (!is_wanted(number, place)) return false;
  std::optional<std::string> file;
  attempt([&] { file = path != nullptr ? path : file_behind(descriptor); });
  return file && arrive_at(number, place, caller, *file);
}

ThroughAdapter::ThroughAdapter(Rep error) noexcept {
  const OwnWork own;
  if (const void* const number = find_foreign(View(error).status(), kWitness))
    run_ = *static_cast<const unsigned*>(number);
}

// If the conversion has dropped the error, that says nothing of who ignored it.
ThroughAdapter::~ThroughAdapter() {
  in_run(run_, [](Running& state) {
    state.has_lost_sight = true;
    state.run.dropped = {};
    return true;
  });
}

void note_unread_drop(const Status& error) noexcept {
  if (const void* const number = find_foreign(error, kWitness))
    note_drop(*static_cast<const unsigned*>(number));
}

Run run_here(const AuditPlan& plan, const Target* target) {
  Running state{++last_number, target, failure_code(plan.code)};
  Status outcome;
  {
    std::optional<CrashNote> note;
    const Entered entered(state);
    if (!plan.forks) {
      const OwnWork own;
      note.emplace(target != nullptr ? target->words : "upshot: this was the clean run of an audit.\n");
    }
    call_at_end_of_paths(plan.run, outcome);
  }
  Run& run = state.run;
  run.outcome = outcome;
  if (!state.has_failed()) return std::move(run);
  const bool is_returned =
      state.has_lost_sight || holds_named(outcome, kAuditDomain, reason_for(state.number));
  run.fate = outcome.ok() ? Fate::Swallowed : is_returned ? Fate::Returned : Fate::Replaced;
  if (run.fate == Fate::Returned) run.dropped = {};
  return std::move(run);
}

}  // namespace upshot::internal::v2
