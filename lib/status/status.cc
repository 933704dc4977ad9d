#include "upshot/status.h"

#include <ostream>

#include "record/build.h"
#include "upshot/internal/flow/check.h"
#include "upshot/request.h"

namespace upshot {

using internal::View;

std::string Status::message() const noexcept { return View(*this).message(); }

std::string Status::to_string() const noexcept {
  internal::Text text(internal::kMaxReport);
  text.append(error_name(code()));
  for (View error(*this); !error.ok() && !text.full();) {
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

std::ostream& Status::stream(std::ostream& out) const { return out << to_string(); }

Location Status::origin() const noexcept { return View(*this).origin(); }

std::vector<Location> Status::return_trace() const { return View(*this).return_trace(); }

StackTrace Status::stack_trace() const noexcept { return View(*this).stack_trace(); }

Status Status::cause() const noexcept { return View(*this).cause().status(); }

Status Status::root_cause() const noexcept {
  View root(*this);
  while (!root.cause().ok()) root = root.cause();
  return root.status();
}

Status Status::caused_by(const Status& cause) const noexcept {
  Status error = *this;
  if (ok() || cause.ok()) return error;
  if (View(cause).has_own_request() && !View(error).has_own_request()) {
    internal::attempt([&] {
      if (auto request = internal::copy_of_detail<Request>(cause.rep_, internal::Search::kOwn)) {
        error = error.attach(*std::move(request));
      }
    });
  }
  const Status earlier = this->cause();
  const Status both[] = {earlier, cause};
  const Code code = internal::joined_code(earlier.code(), cause.code());
  internal::set_cause(error, earlier.ok() ? cause : internal::new_join(code, both, {}));
  return error;
}

Status Status::redacted() const noexcept { return internal::redacted_copy(View(*this)); }

Status Status::detached() const noexcept { return internal::detached_copy(View(*this)); }

bool Status::equals(const Status& other) const { return View(*this).equals(View(other)); }

std::size_t Status::hash() const noexcept { return View(*this).hash(); }

namespace internal::v1 {
namespace {

Rep internal_error(const char* message, const Start& start) {
  Status error = new_message(Code::Internal, Source::kProgram, message, {}, start);
  return StatusAccess::take(error);
}

}  // namespace

UPSHOT_INTERNAL_NOINLINE Rep ok_is_no_error(std::source_location origin) noexcept {
  return internal_error("an OK Status was given where an error was needed", {origin, UPSHOT_INTERNAL_CALLER});
}

UPSHOT_INTERNAL_NOINLINE Rep default_check_error(std::source_location origin) noexcept {
  return internal_error("check failed", {origin, UPSHOT_INTERNAL_CALLER});
}

}  // namespace internal::v1
}  // namespace upshot
