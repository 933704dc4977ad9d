// Everything that differs between compilers.
#pragma once

#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "Upshot needs C++20 or later: compile with -std=c++20"
#endif

#if defined(__GNUC__)
#define UPSHOT_INTERNAL_API __attribute__((visibility("default")))
// Also in unoptimised builds: a stack trace finds the user's frame by one return address, so the
// wrappers between the user and the function that reads it must not have frames of their own.
#define UPSHOT_INTERNAL_INLINE __attribute__((always_inline)) inline
#define UPSHOT_INTERNAL_NOINLINE __attribute__((noinline))
#define UPSHOT_INTERNAL_CALLER __builtin_return_address(0)
#define UPSHOT_INTERNAL_SIGNATURE __PRETTY_FUNCTION__
#define UPSHOT_INTERNAL_RARELY(condition) (__builtin_expect_with_probability(condition, 0, 0.99) != 0)
// <atomic> alone would cost every user more to parse than the rest of Upshot.
#define UPSHOT_INTERNAL_LOAD_ACQUIRE(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#else
#include <atomic>
#define UPSHOT_INTERNAL_API
#define UPSHOT_INTERNAL_INLINE inline
#define UPSHOT_INTERNAL_NOINLINE
#define UPSHOT_INTERNAL_RARELY(condition) (condition)
#define UPSHOT_INTERNAL_CALLER nullptr
#define UPSHOT_INTERNAL_SIGNATURE std::source_location::current().function_name()
#define UPSHOT_INTERNAL_LOAD_ACQUIRE(word) std::atomic_ref(word).load(std::memory_order_acquire)
#endif

// For a function that gives the reference held by a temporary Result<T&>, which g++ takes to dangle.
#if __has_cpp_attribute(gnu::no_dangling) && !defined(__NVCC__)
#define UPSHOT_INTERNAL_NO_DANGLING [[gnu::no_dangling]]
#else
#define UPSHOT_INTERNAL_NO_DANGLING
#endif

// nvcc takes `status = other;` for a dropped [[nodiscard]] value. Its host compiler finds the real ones.
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 2810
#endif

#define UPSHOT_INTERNAL_PASTE(a, b) a##b
#define UPSHOT_INTERNAL_NAME(counter) UPSHOT_INTERNAL_PASTE(upshot_internal_, counter)
// A variable name that no other macro on the same line, or around this one, uses.
#define UPSHOT_INTERNAL_UNIQUE UPSHOT_INTERNAL_NAME(__COUNTER__)

namespace upshot::internal {

// For a static_assert that fires only when its branch is instantiated.
template <class...>
inline constexpr bool kNever = false;

}  // namespace upshot::internal
