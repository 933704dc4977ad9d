// Checks that return an error.
//
//   UPSHOT_ENSURE_EQ(rank, 4, upshot::InvalidArgument("bad rank"));
//   // InvalidArgumentError: bad rank (expected rank == 4, but got 3 and 4)
//
// The last argument is the error. It is evaluated only on failure, and is Internal if left out. A function
// with a closed set returns a typed error as it is, with no hint.
//
// Operands are evaluated once, and numbers compare correctly across signedness. A char pointer compares with
// a literal as text, and a null one equals no text. Two pointers compare as addresses.
//
// A condition that could never fail does not compile, such as a literal or a function that is not called.
// Neither does one that is an error itself: a Result, an enum, a std::error_code or a type with an Adapter.
// Give those to UPSHOT_RETURN_IF_ERROR.
//
// A check is one statement. Pieces may follow it and make a context, as after UPSHOT_RETURN_IF_ERROR:
//
//   UPSHOT_ENSURE(rank > 0) << "in " << describe(node);
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

#include "upshot/internal/flow/check.h"

#define UPSHOT_ENSURE(condition, ...) \
  UPSHOT_INTERNAL_CHECK(UPSHOT_INTERNAL_RETURN, condition, #condition, __VA_ARGS__)
#define UPSHOT_ENSURE_NOT_NULL(pointer, ...) \
  UPSHOT_INTERNAL_NOT_NULL(UPSHOT_INTERNAL_RETURN, pointer, #pointer, __VA_ARGS__)
#define UPSHOT_ENSURE_EQ(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kEqual, a, b, #a " == " #b, __VA_ARGS__)
#define UPSHOT_ENSURE_NE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kNotEqual, a, b, #a " != " #b, __VA_ARGS__)
#define UPSHOT_ENSURE_LT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kLess, a, b, #a " < " #b, __VA_ARGS__)
#define UPSHOT_ENSURE_LE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kLessOrEqual, a, b, #a " <= " #b, __VA_ARGS__)
#define UPSHOT_ENSURE_GT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kGreater, a, b, #a " > " #b, __VA_ARGS__)
#define UPSHOT_ENSURE_GE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_RETURN, kGreaterOrEqual, a, b, #a " >= " #b, __VA_ARGS__)

// The same, for coroutines.
#define UPSHOT_CO_ENSURE(condition, ...) \
  UPSHOT_INTERNAL_CHECK(UPSHOT_INTERNAL_CO_RETURN, condition, #condition, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_NOT_NULL(pointer, ...) \
  UPSHOT_INTERNAL_NOT_NULL(UPSHOT_INTERNAL_CO_RETURN, pointer, #pointer, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_EQ(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kEqual, a, b, #a " == " #b, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_NE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kNotEqual, a, b, #a " != " #b, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_LT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kLess, a, b, #a " < " #b, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_LE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kLessOrEqual, a, b, #a " <= " #b, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_GT(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kGreater, a, b, #a " > " #b, __VA_ARGS__)
#define UPSHOT_CO_ENSURE_GE(a, b, ...) \
  UPSHOT_INTERNAL_COMPARE(UPSHOT_INTERNAL_CO_RETURN, kGreaterOrEqual, a, b, #a " >= " #b, __VA_ARGS__)

#pragma pop_macro("Status")
