// Precompiled, since Catch2 takes longer to read than many a test. No source needs it in order to compile.
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
