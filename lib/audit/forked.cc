// Makes one run of the audit in a child process, which sends back its findings in protobuf's wire format.
#include <type_traits>

#include "audit/run.h"
#include "audit/unread.h"
#include "port/child.h"
#include "record/intern.h"
#include "upshot/interop/internal/import.h"
#include "upshot/interop/system.h"
#include "wire/protobuf.h"

namespace upshot::internal::v2 {
namespace forked {
namespace {

using testing::Fate;

// A forked child has its code at the same addresses as its parent, so those are sent as they are.
template <class T>
std::string_view bytes_of(const T& plain) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(&plain), sizeof plain};
}

// An answer is a list of fields that the parent reads in the order written, so they need no numbers of their
// own.
class Writer {
 public:
  void put(std::string_view text) { wire::put_bytes(out, 1, text); }
  void put_plain(const auto& plain) { put(bytes_of(plain)); }
  void put(const Location& where) { put(where.file()), put_plain(where.line()), put(where.function()); }
  void put(const Status& error) { put(error.origin()), put(to_bytes(to_portable(error))); }

  std::string out;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : fields_(bytes) {}

  std::string_view text() {
    wire::Field field;
    return fields_.next(field) ? field.bytes : "";
  }
  template <class T>
  T plain() {
    T value{};
    text().copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  Location place() { return Location{intern(text()), plain<int>(), intern(text())}; }
  Status error() {
    const Location origin = place();
    return import_at(from_bytes(text()).value_or(PortableError()), origin);
  }

 private:
  wire::Reader fields_;
};

std::string answer(const std::function<Run()>& work) {
  const UnreadList* const list = start_collecting();  // Never stopped, since the child is about to exit.
  const Run run = work();
  Writer out;
  out.put_plain(run.fate), out.put(run.outcome), out.put_plain(run.dropped);
  out.put_plain(run.routes.size());
  for (const auto& [place, key, times, path, first_file, last_file] : run.routes) {
    out.put(place.where), out.put_plain(place.column), out.put(place.text), out.put_plain(place.file_caller);
    out.put_plain(key), out.put_plain(times), out.put_plain(path), out.put(first_file), out.put(last_file);
  }
  const auto unread = collected_in(*list);
  out.put_plain(unread.size());
  for (const auto& [error, dropped] : unread) out.put(error), out.put_plain(dropped);
  return std::move(out.out);
}

// What stands between braces is evaluated in order.
Run take_answer(std::string_view bytes) {
  Reader in(bytes);
  Run run{in.plain<Fate>(), in.error(), in.plain<StackTrace>()};
  for (auto count = in.plain<std::size_t>(); count > 0; --count) {
    run.routes.push_back({{in.place(), in.plain<unsigned>(), intern(in.text()), in.plain<const void*>()},
                          in.plain<std::uint64_t>(),
                          in.plain<std::uint64_t>(),
                          in.plain<StackTrace>(),
                          std::string(in.text()),
                          std::string(in.text())});
  }
  for (auto count = in.plain<std::size_t>(); count > 0; --count) {
    const Status error = in.error();
    report_unread(error, in.plain<StackTrace>());
  }
  return run;
}

}  // namespace
}  // namespace forked

Run run_forked(const AuditPlan& plan, const std::function<Run()>& work) {
  using testing::Fate;
  const std::chrono::milliseconds limit(plan.limit_in_milliseconds);
  const ChildEnd end = run_in_child([&] { return forked::answer(work); }, plan.save_coverage, limit);
  const auto ended = [](Fate fate, const Status& outcome) { return Run{fate, outcome.with_origin({})}; };
  switch (end.how) {
    case ChildEnd::kAnswered:
      return forked::take_answer(end.answer);
    case ChildEnd::kExited:
      return ended(Fate::Crashed, Aborted("the run exited with status %d", end.number));
    case ChildEnd::kSignalled:
      return ended(Fate::Crashed, Aborted("the run was ended by signal %d", end.number));
    case ChildEnd::kKilled:
      return ended(Fate::Hung, ExecutionTimeout("the run was killed after %d ms", limit.count()));
    case ChildEnd::kNotStarted:
      break;
  }
  return ended(Fate::NotReached, from_errno(end.number, "starting a child process"));
}

}  // namespace upshot::internal::v2
