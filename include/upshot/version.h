// The version of Upshot. Meson and CMake both read it from here, and MODULE.bazel has a copy.
//
//   #if UPSHOT_VERSION >= 10203  // 1.2.3 or later
#pragma once

#define UPSHOT_VERSION_MAJOR 0
#define UPSHOT_VERSION_MINOR 3
#define UPSHOT_VERSION_PATCH 0

#define UPSHOT_VERSION (UPSHOT_VERSION_MAJOR * 10000 + UPSHOT_VERSION_MINOR * 100 + UPSHOT_VERSION_PATCH)
