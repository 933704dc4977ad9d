#include "upshot/status.h"

#include "record/build.h"
#include "record/intern.h"
#include "record/marks.h"
#include "upshot/internal/flow/check.h"
#include "upshot/request.h"

namespace upshot {

using internal::View;

namespace {

// Marks the error as read, for the audit, and returns a View of it.
View reading(const Status& error) noexcept {
  internal::note_reading(error);
  return View(error);
}

}  // namespace

std::string Status::to_string() const noexcept {
  internal::Text text(internal::kMaxReport);
  text.append(error_name(code()));
  for (View error = reading(*this); !error.ok() && !text.full();) {
    text.append(": ");
    text.append(error.message());
    error = error.cause();
    if (error.ok()) break;
    text.append("; caused by ");
    text.append(error_name(error.code()));
  }
  std::string whole = text.to_string();
  if (whole.empty()) internal::attempt([&] { whole = error_name(code()); });
  return whole;
}

std::ostream& Status::stream(std::ostream& out) const { return internal::stream_text(out, to_string()); }

Location Status::origin() const noexcept { return reading(*this).origin(); }

std::vector<Location> Status::return_trace() const { return reading(*this).return_trace(); }

StackTrace Status::stack_trace() const noexcept { return reading(*this).stack_trace(); }

Status Status::cause() const noexcept { return reading(*this).cause().status(); }

Status Status::root_cause() const noexcept {
  View root = reading(*this);
  while (!root.cause().ok()) root = root.cause();
  return root.status();
}

Status Status::caused_by(const Status& cause) const noexcept {
  Status error = *this;
  if (ok() || cause.ok()) return error;
  if (View(cause).has_own_request() && cause.code() != Code::Fatal && !View(error).has_own_request())
    internal::inherit_request(error, cause);
  const Status earlier = View(*this).cause().status();
  const Status both[] = {earlier, cause};
  const Code code = internal::joined_code(earlier.code(), cause.code());
  internal::set_cause(error, earlier.ok() ? cause : internal::new_join(code, both, {}));
  return error;
}

Status Status::also(const Status& other) const noexcept {
  if (ok() || other.ok()) return ok() ? other : *this;
  if (other.code() == Code::Fatal) return join(*this, other);
  Status error = *this;
  internal::add_also(error, other);
  return error;
}

Status Status::with_code(Code code) const noexcept {
  Status error = *this;
  if (internal::failure_code(code) != error.code()) internal::set_code(error, internal::failure_code(code));
  return error;
}

Status Status::with_origin(const Location& origin) const noexcept {
  Status error = *this;
  if (!ok()) internal::attempt([&] { internal::set_origin(error, internal::intern(origin)); });
  return error;
}

Status Status::with_hop(std::source_location hop) const noexcept {
  return ok() || hop.line() == 0 ? *this : adopt(internal::add_hop(share(), hop));
}

Status Status::with_hop(const Location& hop) const noexcept {
  Status error = *this;
  if (!ok()) internal::attempt([&] { internal::add_hop(error, internal::intern(hop)); });
  return error;
}

Status Status::redacted() const noexcept { return internal::redacted_copy(reading(*this)); }

Status Status::detached() const noexcept { return internal::detached_copy(reading(*this)); }

bool Status::equals(const Status& other) const { return View(*this).equals(View(other)); }

std::size_t Status::hash() const noexcept { return reading(*this).hash(); }

namespace internal::v2 {

UPSHOT_INTERNAL_NOINLINE Rep add_condition(Rep inner, const char* file, int line, const char* function,
                                           const char* expression) noexcept {
  return make_hint(inner, {file, line, function}, expression);
}

UPSHOT_INTERNAL_NOINLINE Rep default_check_error(const char* file, int line, const char* function) noexcept {
  Status error = new_message(Code::Internal, Source::kProgram, kDefaultCheckMessage, {},
                             {{file, line, function}, UPSHOT_INTERNAL_CALLER});
  return StatusAccess::take(error);
}

}  // namespace internal::v2
}  // namespace upshot
