// The attributes and built-ins that differ between compilers, and Upshot's internal namespaces. A few other
// headers test for a feature themselves, such as RTTI, exceptions, __int128 or an option of nvcc.
#pragma once

#if !defined(__GNUC__)
#error "Upshot needs g++ or clang, and cannot be built with MSVC"
#elif __cplusplus < 202002L
#error "Upshot needs C++20 or later: compile with -std=c++20"
#elif !__has_builtin(__builtin_source_location)
#error "This compiler is too old for Upshot: use g++ 12 or clang 16, or later"
#endif

#include <cstddef>  // Also for the standard library's own settings, which are tested below.

#if defined(_WIN32) && defined(UPSHOT_OWN_MODULE)  // While the DLL is built. Its users need no dllimport.
#define UPSHOT_INTERNAL_API __declspec(dllexport)
#define UPSHOT_INTERNAL_HIDDEN
#elif defined(_WIN32)
#define UPSHOT_INTERNAL_API
#define UPSHOT_INTERNAL_HIDDEN
#else
#define UPSHOT_INTERNAL_API __attribute__((visibility("default")))
// Gives each program and shared library its own copy of a symbol. Every variable in a header whose address
// may be taken needs this: otherwise g++ makes one copy for the whole process, and dlclose can never unload
// the library that holds it.
#define UPSHOT_INTERNAL_HIDDEN __attribute__((visibility("hidden")))
#endif

#ifndef __wasm__
#define UPSHOT_INTERNAL_CALLER __builtin_return_address(0)
#else
#define UPSHOT_INTERNAL_CALLER nullptr
#endif

// A stack trace starts at one return address, which must lie in the user's function. So an optimised build
// inlines the wrappers around the function that reads that address (UPSHOT_INTERNAL_INLINE). That would make
// an unoptimised build four times as large, so there the wrappers are called, and their frames are left out
// of the trace by name. The few wrappers whose whole job is a stack trace are inlined even there
// (UPSHOT_INTERNAL_ALWAYS_INLINE), but not on Windows, where the frame around an inlined call may have no
// line.
#if defined(_WIN32) && !defined(__OPTIMIZE__)
#define UPSHOT_INTERNAL_ALWAYS_INLINE inline
#else
#define UPSHOT_INTERNAL_ALWAYS_INLINE __attribute__((always_inline)) inline
#endif
#ifdef __OPTIMIZE__
#define UPSHOT_INTERNAL_INLINE UPSHOT_INTERNAL_ALWAYS_INLINE
#else
#define UPSHOT_INTERNAL_INLINE inline
#endif
#define UPSHOT_INTERNAL_ASSUME(condition) ((condition) ? static_cast<void>(0) : __builtin_unreachable())
#define UPSHOT_INTERNAL_NOINLINE __attribute__((noinline))
#define UPSHOT_INTERNAL_SIGNATURE __PRETTY_FUNCTION__
#define UPSHOT_INTERNAL_RARELY(condition) (__builtin_expect_with_probability(condition, 0, 0.99) != 0)
#define UPSHOT_INTERNAL_TAGGED(tag) __attribute__((abi_tag(tag)))
#define UPSHOT_INTERNAL_ALLOW_DANGLING_ELSE _Pragma("GCC diagnostic ignored \"-Wdangling-else\"")
// This uses the built-in because <atomic> alone would take every user longer to parse than the rest of
// Upshot.
#define UPSHOT_INTERNAL_LOAD_ACQUIRE(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
// These two enclose code that applies == to a user's values, which may be floats.
#define UPSHOT_INTERNAL_BEGIN_EXACT_COMPARISON \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wfloat-equal\"")
#define UPSHOT_INTERNAL_END_EXACT_COMPARISON _Pragma("GCC diagnostic pop")
// These two enclose code that assigns a user's class, which may have declared only its copy constructor.
#define UPSHOT_INTERNAL_BEGIN_ANY_COPY \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-copy\"")
#define UPSHOT_INTERNAL_END_ANY_COPY _Pragma("GCC diagnostic pop")

// Two settings of libstdc++ change the layout of its classes. A function's symbol does not show the setting
// if such a class is its return type or lies inside a struct, so those functions use the macros below in
// place of UPSHOT_INTERNAL_API. A caller built with another setting than the library then fails to link, with
// the setting's name in the message.
#ifdef _GLIBCXX_DEBUG
#define UPSHOT_INTERNAL_VECTOR_API UPSHOT_INTERNAL_API __attribute__((abi_tag("GLIBCXX_DEBUG")))
#else
#define UPSHOT_INTERNAL_VECTOR_API UPSHOT_INTERNAL_API
#endif
#if !defined(_GLIBCXX_USE_CXX11_ABI) || _GLIBCXX_USE_CXX11_ABI
#define UPSHOT_INTERNAL_STRING_API UPSHOT_INTERNAL_API
#define UPSHOT_INTERNAL_CONTAINER_API UPSHOT_INTERNAL_VECTOR_API  // For strings and vectors together.
#elif defined(_GLIBCXX_DEBUG)
#define UPSHOT_INTERNAL_STRING_API UPSHOT_INTERNAL_API __attribute__((abi_tag("old_string_ABI")))
#define UPSHOT_INTERNAL_CONTAINER_API \
  UPSHOT_INTERNAL_API __attribute__((abi_tag("GLIBCXX_DEBUG", "old_string_ABI")))
#else
#define UPSHOT_INTERNAL_STRING_API UPSHOT_INTERNAL_API __attribute__((abi_tag("old_string_ABI")))
#define UPSHOT_INTERNAL_CONTAINER_API UPSHOT_INTERNAL_STRING_API
#endif

// Marks a maker, which is the one function that a call site calls to make an error (see record.h). Without
// noclone, g++ would make copies of it that take a string as two arguments, which cost each caller more than
// they save.
#if __has_cpp_attribute(gnu::noclone) && !defined(__NVCC__)
#define UPSHOT_INTERNAL_MAKER UPSHOT_INTERNAL_HIDDEN UPSHOT_INTERNAL_NOINLINE __attribute__((noclone))
#else
#define UPSHOT_INTERNAL_MAKER UPSHOT_INTERNAL_HIDDEN UPSHOT_INTERNAL_NOINLINE
#endif

// Marks a function that returns the reference held by a temporary Result<T&>. g++ would wrongly warn that the
// reference dangles.
#if __has_cpp_attribute(gnu::no_dangling) && !defined(__NVCC__)
#define UPSHOT_INTERNAL_NO_DANGLING [[gnu::no_dangling]]
#else
#define UPSHOT_INTERNAL_NO_DANGLING
#endif

// Makes an unused variable of the class draw -Wunused-variable, although the class has a destructor.
#if __has_cpp_attribute(gnu::warn_unused) && !defined(__NVCC__)
#define UPSHOT_INTERNAL_WARN_UNUSED [[gnu::warn_unused]]
#else
#define UPSHOT_INTERNAL_WARN_UNUSED
#endif

// Marks a member function whose result refers into its object. Clang then warns where the result may dangle.
#if __has_cpp_attribute(clang::lifetimebound) && !defined(__NVCC__)
#define UPSHOT_INTERNAL_BORROWS [[clang::lifetimebound]]
#else
#define UPSHOT_INTERNAL_BORROWS
#endif

// Deletes a function. Every compiler shows the line with the reason, and clang 19 puts it in the error
// itself.
#if defined(__clang__) && defined(__cpp_deleted_function)
#define UPSHOT_INTERNAL_DELETED(reason)                                                         \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++26-extensions\"") = \
      delete (reason)_Pragma("clang diagnostic pop")
#else
#define UPSHOT_INTERNAL_DELETED(reason) = delete
#endif

// nvcc mistakes `status = other;` for a dropped [[nodiscard]] value, and its host compiler finds the real
// ones anyway. nvcc also objects to [[nodiscard]] on members of Result<void> that can never be called.
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress 2810, 2811
// nvcc objects to UPSHOT_INTERNAL_HIDDEN on a template that is given a type from an unnamed namespace.
#pragma nv_diag_suppress 1407
// nvcc ignores the attributes of a factory, since only its definition has them. That only costs speed.
#pragma nv_diag_suppress 2190
#endif

// nvcc's std::is_constructible does not know that parentheses can fill an aggregate of several fields.
#ifdef __NVCC__
#define UPSHOT_INTERNAL_KNOWS_AGGREGATE_PARENTHESES false
#else
#define UPSHOT_INTERNAL_KNOWS_AGGREGATE_PARENTHESES true
#endif

// With --expt-relaxed-constexpr, device code may call any constexpr function. If that function calls a host
// function, nvcc says nothing and deletes the whole path as unreachable. So each such path uses one of two
// macros: UPSHOT_INTERNAL_TRAP_OR ends the kernel in place of the call, and UPSHOT_INTERNAL_HOST_ONLY, put
// before the call, fails the build.
#if defined(__NVCC__) && defined(__CUDA_ARCH__)
// This function has no definition, so ptxas or nvlink names it in an error if device code can reach it.
extern "C" __device__ void upshot_Status_is_for_host_code_only();
namespace upshot::internal::v2 {
[[noreturn]] __host__ __device__ inline void trap_on_device() {
  __trap();
  __builtin_unreachable();
}
__host__ __device__ constexpr void host_only() {
  if (!__builtin_is_constant_evaluated()) upshot_Status_is_for_host_code_only();
}
}  // namespace upshot::internal::v2
#define UPSHOT_INTERNAL_ON_DEVICE true
#define UPSHOT_INTERNAL_TRAP_OR(host_call) ::upshot::internal::v2::trap_on_device()
#define UPSHOT_INTERNAL_HOST_ONLY() ::upshot::internal::v2::host_only()
// To nvcc, __builtin_expect_with_probability is a host function too.
#undef UPSHOT_INTERNAL_RARELY
#define UPSHOT_INTERNAL_RARELY(condition) (condition)
#else
#define UPSHOT_INTERNAL_ON_DEVICE false
#define UPSHOT_INTERNAL_TRAP_OR(host_call) host_call
#define UPSHOT_INTERNAL_HOST_ONLY()
#endif

#if defined(_WIN32) || defined(__wasm__)
#define UPSHOT_INTERNAL_HAS_FORK false
#else
#define UPSHOT_INTERNAL_HAS_FORK true
#endif

#define UPSHOT_INTERNAL_PASTE(a, b) a##b
#define UPSHOT_INTERNAL_NAME(counter) UPSHOT_INTERNAL_PASTE(upshot_internal_, counter)
// A variable name that no other macro on the same line, or around this one, uses.
#define UPSHOT_INTERNAL_UNIQUE UPSHOT_INTERNAL_NAME(__COUNTER__)
// From clang 22, -Wpedantic objects to __COUNTER__ at each use of a macro. A _Pragma inside the macro would
// come too late when the macro is the argument of another, so the warning stays off for the rest of the
// user's file.
#if defined(__clang__) && __clang_major__ >= 22
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif

// The machinery is declared in upshot::internal::v2, and used as internal::name.
//
// The 2 is the number in the soname. Every internal symbol contains it, so an object file that was compiled
// against another layout fails to link.
//
// v2 is not an inline namespace, so that argument-dependent lookup never looks into it. The few types that
// users hold, such as the class behind OneOf, are declared in upshot::internal itself, which has no function
// that a user's call could find.
namespace upshot::internal {
namespace v2 {

#ifdef __OPTIMIZE__
constexpr bool kOptimised = true;
#else
constexpr bool kOptimised = false;
#endif

// For a static_assert that fires only when its branch is instantiated.
template <class...>
inline constexpr bool kNever = false;

}  // namespace v2
using namespace v2;
}  // namespace upshot::internal
