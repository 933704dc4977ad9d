// A client in C99.
#include <math.h>
#include <stdio.h>

#include "c_api.h"

static void ask(rt_runtime* rt, const char* signature, rt_input input) {
  float answer = 0;
  upshot_status* status = rt_run(rt, signature, &input, 1, &answer);
  if (status == NULL) {
    printf("%s gave %g\n", signature, answer);
  } else if (upshot_status_is(status, RT_DOMAIN, "NO_SUCH_INPUT")) {
    const char* valid = upshot_status_field(status, RT_DOMAIN, "NO_SUCH_INPUT", "valid");
    printf("the inputs of %s are %s\n", signature, valid != NULL ? valid : "unknown");
  } else if (upshot_status_code(status) == UPSHOT_CODE_FATAL) {
    printf("the runtime must be restarted\n");
    fputs(upshot_status_report(status), stderr);
  } else {
    printf("%s\n", upshot_status_message(status));
  }
  upshot_status_free(status);
}

int main(void) {
  const float numbers[] = {1, 2, 3};
  const float too_large[] = {1, 2, INFINITY};

  rt_runtime* rt = NULL;
  upshot_status* status = rt_create(2, &rt);
  if (status != NULL) {
    fputs(upshot_status_report(status), stderr);
    upshot_status_free(status);
    return 1;
  }
  ask(rt, "dot", (rt_input){"bias", RT_FLOAT32, numbers, sizeof numbers});
  ask(rt, "sum", (rt_input){"x", RT_INT32, numbers, sizeof numbers});
  ask(rt, "sum", (rt_input){"x", RT_FLOAT32, numbers, sizeof numbers});
  ask(rt, "sum", (rt_input){"x", RT_FLOAT32, too_large, sizeof too_large});
  rt_destroy(rt);
  return 0;
}
