// Macros that pass an error up to the caller, and add their place to its return trace.
//
//   upshot::Result<Tensor> load(const std::string& path) {
//     auto bytes = UPSHOT_TRY_WITH(read_file(path), "loading %s", path);
//     UPSHOT_RETURN_IF_ERROR(verify(bytes));
//     return Tensor(bytes);
//   }
//
// The operand is a Status, a Result or a type with an Adapter, and is evaluated once. The enclosing function
// must return one of those too, and a lambda must declare its return type. An lvalue operand stays intact,
// because its value is copied, so write std::move around a move-only one. Temporaries in the operand are
// destroyed before the value is used, so a value that is a view or a reference must not point into one.
//
// Each _WITH form ends in a format and its arguments, which are evaluated only on failure and become a
// context. If the operand has a comma outside parentheses, put the operand in parentheses. A closed set
// cannot hold a context.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

#include "upshot/internal/flow/propagate.h"

// An expression that gives the operand's value, which is an lvalue for Result<T&>, or else returns its error.
// It needs GCC, Clang or nvcc. Do not use it in a coroutine, where GCC miscompiles it, or in a braced
// initialiser or a new-expression, where the early return leaks what was already built.
#define UPSHOT_TRY(...) UPSHOT_INTERNAL_TRY(UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_TRY_WITH(operand, ...) UPSHOT_INTERNAL_TRY(UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)

// Returns the operand's error, if it has one. This is one statement, and you may stream pieces into it with
// <<. The pieces are evaluated only on failure, print as %v does, and together make one context:
//
//   UPSHOT_RETURN_IF_ERROR(step()) << "in " << describe(node);
#define UPSHOT_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_RETURN_IF_ERROR_WITH(operand, ...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)

// Gives the operand's value to `lhs`, or else returns its error. `lhs` is a declaration or something to
// assign to. The macro declares a variable of its own, so under an `if` or a loop it compiles only in braces.
// Put a declaration with a comma in parentheses: (auto [a, b]).
#define UPSHOT_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (), __VA_ARGS__)
#define UPSHOT_ASSIGN_OR_RETURN_WITH(lhs, operand, ...)                                                \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (__VA_ARGS__), \
                                   operand)

// The same four for coroutines, where they use co_return.
#define UPSHOT_CO_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_CO_RETURN_IF_ERROR_WITH(operand, ...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)
#define UPSHOT_CO_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (), __VA_ARGS__)
#define UPSHOT_CO_ASSIGN_OR_RETURN_WITH(lhs, operand, ...)                                                \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (__VA_ARGS__), \
                                   operand)

// If the operand is an error, prints its report and aborts, in every build mode. Use it for start-up code and
// invariants. This is one statement, and you may stream a context into it with <<.
#define UPSHOT_CHECK_OK(...) UPSHOT_INTERNAL_CHECK_OK("UPSHOT_CHECK_OK(" #__VA_ARGS__ ") failed", __VA_ARGS__)

namespace upshot {

// to_status(x) gives the Status of any operand. It is an object and not a function, so that
// argument-dependent lookup never finds it when you call a to_status of your own.
UPSHOT_INTERNAL_HIDDEN inline constexpr internal::ToStatus to_status;

}  // namespace upshot

#pragma pop_macro("Status")
