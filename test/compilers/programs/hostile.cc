// Uses the core where Xlib, windows.h and Qt have had their way.
#include <cstdio>

#ifdef X11_FIRST
#include <X11/Xlib.h>
#endif

// The standard library does not survive these either, so what Upshot needs of it comes first.
#include <optional>
#include <string>
#include <system_error>
#include <vector>
#define ERROR 0
#define OK 0
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#define slots
#define signals public
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)

#include <upshot/interop/portable.h>
#include <upshot/interop/system.h>
#include <upshot/upshot.h>

#ifndef X11_FIRST
#include <X11/Xlib.h>
#endif

struct NoDisplay {
  int number;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::NotFound, .format = "no display %d"};
};

upshot::Result<int> open_display(int number) {
  UPSHOT_ENSURE_GT(number, 0, NoDisplay{number});
  return number;
}

struct BadScale {
  double scale;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::OutOfRange, .format = "bad scale %g"};
};

upshot::Result<double> check_scale(double scale) {
  UPSHOT_ENSURE_EQ(scale, 1.5, BadScale{scale});
  return scale;
}

upshot::Result<void> draw() {
  UPSHOT_ENSURE(check_scale(1.5) == 1.5 && check_scale(1.5) == check_scale(1.5));
  UPSHOT_ENSURE(check_scale(2).status().as<BadScale>() &&
                upshot::OneOf<BadScale>(BadScale{2}) == BadScale{2});
  UPSHOT_RETURN_IF_ERROR(open_display(1));
  UPSHOT_ASSIGN_OR_RETURN(const int display, open_display(UPSHOT_TRY(open_display(2))));
  UPSHOT_CHECK_OK(open_display(display));
  UPSHOT_TRY(open_display(0).context("opening"));
  return upshot::Ok();
}

int main() {
  static const Status failed = 1;  // Xlib's, which is an int.
  std::puts(draw().error().message().c_str());
  return upshot::match(
      draw(), [] { return failed; }, [](NoDisplay) { return Success; }, [](const auto&) { return failed; });
}
