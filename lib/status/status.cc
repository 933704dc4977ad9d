#include "upshot/status.h"

#include "record/build.h"
#include "record/intern.h"
#include "record/marks.h"
#include "upshot/internal/flow/check.h"

namespace upshot {

using internal::reading;
using internal::View;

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
