// Built more than once, with another NAME and LINE each time.
#include <upshot/stack_trace.h>

#ifndef NAME
#define NAME old_code
#define LINE 100
#endif

#line LINE
[[gnu::noinline]] static void NAME(upshot::StackTrace* out) { *out = upshot::StackTrace::capture(); }

extern "C" void enter_plugin(upshot::StackTrace* out) { NAME(out); }
