// What gdb_break_test.py runs. Each function makes errors in one way, on a line that a comment names.
#include <cerrno>
#include <stdexcept>
#include <string>

#include "upshot/exception.h"
#include "upshot/interop/system.h"
#include "upshot/upshot.h"

using upshot::Result;
using upshot::Status;

namespace acme {

template <class T>
struct Busy {
  T waiting;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "%v are waiting"};
};

namespace {

struct NotBusy {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound, .format = "idle"};
};

}  // namespace
}  // namespace acme

[[gnu::noinline]] Status find(int key) {
  return upshot::NotFound("no key %d", key);  // find
}

[[gnu::noinline]] Status pass_on(int key) {
  UPSHOT_RETURN_IF_ERROR_WITH(find(key), "passing");
  return upshot::Ok();
}

template <class T>
[[gnu::noinline]] Status queue_up(T waiting) {
  return acme::Busy<T>{waiting};  // queue_up
}

[[gnu::noinline]] Status compare(const std::string& name) {
  UPSHOT_ENSURE_EQ(name, "a");  // compare
  return upshot::Ok();
}

[[gnu::noinline]] Result<int, upshot::OneOf<acme::NotBusy>> closed() { return acme::NotBusy{}; }

[[gnu::noinline]] Status open_up() {
  UPSHOT_RETURN_IF_ERROR(closed());  // open_up
  return upshot::Ok();
}

[[gnu::noinline]] Status read_file() {
  return upshot::from_errno(EACCES, "reading");  // read_file
}

[[gnu::noinline]] Status call_out() {
  return upshot::catching([] { throw std::out_of_range("far"); });  // call_out
}

int main(int count, char** /*arguments*/) {
  const Status found = pass_on(count + 6);
  const Status busy = queue_up(count);
  const Status layered = found.with_code(upshot::Code::Aborted).caused_by(busy).caused_by(found);
  layered.detached().redacted().ignore();
  compare("b").ignore();
  closed().ignore();
  open_up().ignore();
  read_file().ignore();
  call_out().ignore();
  upshot::join(found, busy).detached().ignore();  // main
}
