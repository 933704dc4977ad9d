// One run of the function under audit. The clean run finds the steps, and each later run fails one of them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

inline constexpr std::size_t kMostPaths = 256;

// A macro, which is known by its place in the source, or a file call, which is known by its return address.
struct StepPlace {
  Location where = {};
  unsigned column = 0;
  std::string_view text = {};  // The macro's operand, or the name of the file call.
  const void* file_caller = nullptr;
};

// One call path to a place. Its strings last as long as the process.
struct Route {
  StepPlace place;
  std::uint64_t key = 0;  // A hash of the set of the path's return addresses.
  std::uint64_t times =
      0;  // How often the clean run came this way. It is 0 for a place's first path past the limit.
  StackTrace path = {};
  std::string first_file = {};
  std::string last_file = {};
};

struct Target {
  const Route* route;
  std::uint64_t time;  // Which time to fail it, from 1.
  std::string words;   // What to print if the run ends the process.
  bool stops_a_debugger;
};

struct Run {
  testing::Fate fate = testing::Fate::NotReached;
  Status outcome = {};
  StackTrace dropped = {};
  std::vector<Route> routes = {};  // Only the clean run fills this.
};

// Runs the function in this process, and fails the step at `target`. If `target` is null, this is the clean
// run.
Run run_here(const AuditPlan& plan, const Target* target);

// Calls `work` in a child process.
Run run_forked(const AuditPlan& plan, const std::function<Run()>& work);

// If `error` holds the injected error, records the current stack as the place where that was dropped. An
// unread error is kept alive to be reported, so its real destruction would come too late.
void note_unread_drop(const Status& error) noexcept;

// While one of these lives, this thread does the audit's own work, and reaches no step. The program's
// operator new may have steps, and so may the file calls.
class OwnWork {
 public:
  OwnWork() noexcept;
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork();

  static bool is_under_way() noexcept;

 private:
  bool outer_;
};

}  // namespace upshot::internal::v2
