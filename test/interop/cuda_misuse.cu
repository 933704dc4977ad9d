// Misuses in device code about which nvcc by itself would say nothing, since they go through constexpr
// functions alone. cuda_ptx_test.py expects every kernel to be refused.
#include "upshot/upshot.h"

using upshot::Result;
using upshot::Status;

struct Busy {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "busy"};
};
using Closed = Result<int, Busy>;

__device__ Status pass_up(const Closed& closed) {
  UPSHOT_RETURN_IF_ERROR(closed);
  __trap();
}

// Nothing is destroyed, so that only the operation itself can be what is refused.
#define KERNEL(name, ...)                                                         \
  extern "C" __global__ void name(Status& status, Result<int>& open, void* out) { \
    [[maybe_unused]] const Closed failed = Busy{};                                \
    new (out) auto(__VA_ARGS__);                                                  \
  }

KERNEL(test_a_status, status.ok())
KERNEL(read_a_code, status.code())
KERNEL(copy_a_status, status)
KERNEL(destroy_a_status, (status.~Status(), 0))
KERNEL(read_an_open_result, *open)
KERNEL(open_from_a_typed_error, Result<int>(Busy{}))
KERNEL(open_void_from_a_typed_error, Result<void>(Busy{}))
KERNEL(open_from_a_closed_result, Result<int>(failed))
KERNEL(open_from_a_status, Result<int>(std::move(status)))
KERNEL(pass_up_as_a_status, pass_up(failed))
KERNEL(compare_with_a_status, failed == status)
KERNEL(transform_to_a_status, failed.transform_error([&](Busy) { return std::move(status); }))
KERNEL(match_an_open_result, upshot::match(open, [](int) { return 0; }, [](const Status&) { return 1; }))
KERNEL(match_with_a_catch_all, upshot::match(failed, [](int) { return 0; }, [](const Status&) { return 1; }))
