// Functors that only the host can run. cuda_ptx_test.py builds this once for each call in its list. With
// WHERE as __device__, it must build.
#include "upshot/upshot.h"

struct Busy {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "busy"};
};
using Closed = upshot::Result<int, Busy>;

struct OnValue {
  WHERE int operator()(int value) const { return value; }
};
struct OnBusy {
  WHERE int operator()(const Busy&) { return 1; }
};
struct OnNothing {
  WHERE int operator()() const { return 1; }
};
struct OnAnything {
  template <class T>
  WHERE Closed operator()(const T&) const {
    return 1;
  }
};
struct OnEither {
  __device__ int operator()(int value) const { return value; }
  WHERE int operator()(Busy) const { return 1; }
};

__global__ void kernel(const Closed& closed, void* out) { new (out) auto(CALL); }

// Host code may use host functors, although the device compiler reads it too.
struct OnHost {
  int operator()(int value) const { return value; }
};
int on_host(const Closed& closed) {
  return upshot::match(closed, OnHost{}, [](const auto&) { return 1; });
}
