// The C edge, where an exception becomes a handle to the whole error.
#include "c_api.h"

#include "runtime.h"

struct rt_runtime : runtime::Runtime {
  using Runtime::Runtime;
};

upshot_status* rt_create(int workers, rt_runtime** out) {
  return upshot::c_guard([&] { *out = new rt_runtime(workers); });
}

upshot_status* rt_run(rt_runtime* rt, const char* signature, const rt_input* inputs, size_t count,
                      float* out) {
  return upshot::c_guard([&] {
    runtime::Inputs tensors;
    for (const rt_input& input : std::span(inputs, count)) {
      tensors[input.name] = {static_cast<runtime::DType>(input.dtype),
                             {static_cast<const std::byte*>(input.data), input.bytes}};
    }
    *out = rt->run(signature, tensors);
  });
}

void rt_destroy(rt_runtime* rt) { delete rt; }
