// The adapters that differ under -fno-exceptions, after a header that defines Status as Xlib does.
#define Status int

#include "upshot/interop/abseil.h"
#include "upshot/interop/c.h"

int main() {
  const auto error = upshot::Fatal("gone").attach(upshot::Request{7});
  upshot_status* const handle = upshot::c_guard([&] { return upshot::to_absl(error); });
  return upshot::from_c(handle) == error ? 0 : 1;
}
