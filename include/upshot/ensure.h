// Checks, which return an error from the enclosing function if a condition does not hold.
//
//   UPSHOT_ENSURE_EQ(rank, 4, upshot::InvalidArgument("bad rank"));
//   // InvalidArgumentError: bad rank (expected rank == 4, but got 3 and 4)
//
// The last argument is the error. It is evaluated only on failure, and if you leave it out the error is
// Internal. The check ends the message with a hint that says what it expected. A function that returns a
// closed Result has no room for a hint, and returns the typed error as it is.
//
// Each side of a comparison is evaluated once, and signed and unsigned numbers compare correctly. A char
// pointer and a string literal compare as text, and a null pointer equals no text. Two pointers compare as
// addresses.
//
// A condition that could never fail does not compile, such as a string literal or a function that is not
// called. Neither does a condition that may be an error itself: a Result, an enum, a std::error_code or a
// type with an Adapter. Give those to UPSHOT_RETURN_IF_ERROR.
//
// Put an operand that has a comma of its own in parentheses, as in UPSHOT_ENSURE_EQ(shape, (Shape{1, n})).
//
// A check is one statement. Whatever you stream into it with << becomes a context, as with
// UPSHOT_RETURN_IF_ERROR:
//
//   UPSHOT_ENSURE(rank > 0) << "in " << describe(node);
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

#include "upshot/internal/flow/check.h"
#include "upshot/internal/flow/present.h"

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

// An expression that gives the value in an optional, or gives a raw or smart pointer itself. If there is
// none, it returns the error, with no hint. A temporary is moved from, and an lvalue is copied. The limits of
// UPSHOT_TRY apply, so keep it out of coroutines, braced initialisers and new-expressions.
//
//   const Entry entry = UPSHOT_ENSURE_VALUE(table.look_up(key), upshot::NotFound("no key %s", key));
#define UPSHOT_ENSURE_VALUE(maybe, ...) \
  UPSHOT_INTERNAL_ENSURE_VALUE(UPSHOT_INTERNAL_UNIQUE, maybe, #maybe " to have a value", __VA_ARGS__)

// The checks for coroutines, where they use co_return.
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
