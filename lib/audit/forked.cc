// Makes one run of the audit in a child process, which sends back its findings in protobuf's wire format.
#include <cstring>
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

enum RunField : std::uint8_t { kFate = 1, kOutcome, kDropped, kPlace, kUnread };
enum PlaceField : std::uint8_t { kFile = 1, kLine, kFunction, kColumn, kText };

std::string encode(const StepPlace& place) {
  std::string out;
  wire::put_text(out, kFile, place.where.file());
  wire::put_number(out, kLine, static_cast<std::uint64_t>(place.where.line()));
  wire::put_text(out, kFunction, place.where.function());
  wire::put_number(out, kColumn, place.column);
  wire::put_text(out, kText, place.text);
  return out;
}

StepPlace decode_place(std::string_view bytes) {
  const char* file = "";
  const char* function = "";
  int line = 0;
  StepPlace place;
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (field.id == kFile) file = intern(field.bytes);
    if (field.id == kLine) line = field.int32();
    if (field.id == kFunction) function = intern(field.bytes);
    if (field.id == kColumn) place.column = static_cast<unsigned>(field.number);
    if (field.id == kText) place.text = field.bytes;
  }
  place.where = {file, line, function};
  return place;
}

// An error is sent as a StepPlace, with its origin as the place and its portable bytes as the text.
std::string encode(const Status& error) {
  const std::string bytes = to_bytes(to_portable(error));
  return encode({error.origin(), 0, bytes});
}

Status decode_error(std::string_view bytes) {
  const StepPlace place = decode_place(bytes);
  return import_at(from_bytes(place.text).value_or(PortableError()), place.where);
}

std::string answer(const AuditPlan& plan, const StepPlace* target) {
  const UnreadList* const unread = start_collecting();  // Never stopped, since the child is about to exit.
  const Run run = run_here(plan, target);
  std::string out;
  wire::put_number(out, kFate, static_cast<std::uint64_t>(run.step.fate));
  wire::put_bytes(out, kOutcome, encode(run.step.outcome));
  // A forked child has its code at the same addresses as its parent, so the parent can use this stack trace.
  wire::put_bytes(out, kDropped, {reinterpret_cast<const char*>(&run.step.dropped), sizeof(StackTrace)});
  for (const StepPlace& place : run.places) wire::put_bytes(out, kPlace, encode(place));
  for_each_collected(*unread, [&](const Status& error) { wire::put_bytes(out, kUnread, encode(error)); });
  return out;
}

Run take_answer(std::string_view bytes) {
  static_assert(std::is_trivially_copyable_v<StackTrace>);
  Run run;
  wire::Reader reader(bytes);
  for (wire::Field field; reader.next(field);) {
    if (field.id == kFate) run.step.fate = static_cast<Fate>(field.number);
    if (field.id == kOutcome) run.step.outcome = decode_error(field.bytes);
    if (field.id == kDropped)
      std::memcpy(static_cast<void*>(&run.step.dropped), field.bytes.data(), sizeof(StackTrace));
    if (field.id == kUnread) report_unread(decode_error(field.bytes), {});
    if (field.id != kPlace) continue;
    StepPlace& place = run.places.emplace_back(decode_place(field.bytes));
    place.text = intern(place.text);
  }
  return run;
}

}  // namespace
}  // namespace forked

Run run_forked(const AuditPlan& plan, const StepPlace* target) {
  using testing::Fate;
  const std::chrono::milliseconds limit(plan.limit_in_milliseconds);
  const ChildEnd end = run_in_child([&] { return forked::answer(plan, target); }, limit);
  const auto ended = [](Fate fate, const Status& outcome) {
    return Run{{{}, fate, outcome.with_origin({})}, {}};
  };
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
