// The members of Status that copy or compare a whole error. They stand apart from the others, so that a
// program which calls none of them links none of that code.
#include "record/build.h"
#include "record/marks.h"
#include "upshot/status.h"

namespace upshot {

using internal::reading;
using internal::View;

Status Status::redacted() const noexcept { return internal::redacted_copy(reading(*this)); }

Status Status::detached() const noexcept { return internal::detached_copy(reading(*this)); }

bool Status::equals(const Status& other) const { return View(*this).equals(View(other)); }

std::size_t Status::hash() const noexcept { return reading(*this).hash(); }

}  // namespace upshot
