// The C API. A function returns null for success, or else an error to free with upshot_status_free().
#pragma once

#include <stddef.h>
#include <upshot/interop/c.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RT_DOMAIN "runtime.example.com"  // errors.h lists the reasons and their fields.

enum { RT_FLOAT32, RT_INT32 };

typedef struct rt_runtime rt_runtime;
typedef struct {
  const char* name;
  int dtype;
  const void* data;
  size_t bytes;
} rt_input;

upshot_status* rt_create(int workers, rt_runtime** out);
upshot_status* rt_run(rt_runtime* rt, const char* signature, const rt_input* inputs, size_t count,
                      float* out);
void rt_destroy(rt_runtime* rt);

#ifdef __cplusplus
}
#endif
