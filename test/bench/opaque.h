#pragma once

// A real call, which the optimiser neither inlines nor looks into.
#ifdef __clang__
#define OPAQUE [[gnu::noinline]]
#else
#define OPAQUE [[gnu::noipa]]
#endif
