// Macros that pass an error up to the caller, and add their place to its return trace.
//
//   upshot::Result<Tensor> load(const std::string& path) {
//     auto bytes = UPSHOT_TRY(read_file(path).context("loading %s", path));
//     UPSHOT_RETURN_IF_ERROR(verify(bytes));
//     return Tensor(bytes);
//   }
//
// The operand is a Status, a Result or a type with an Adapter, and is evaluated once. An lvalue stays
// intact: its value is copied, so std::move a move-only one. The enclosing function returns one of the
// same kinds, and a lambda must say which. Temporaries in the operand end with it, before the value is used,
// so a value that is a view or a reference must not point into one.
#pragma once

#include "upshot/result.h"

#include "upshot/internal/flow/failure.h"

// An expression: the value, which is an lvalue for Result<T&>. It needs GCC, Clang or nvcc. Keep it out of
// coroutines, braced initialisers and new-expressions: GCC miscompiles the first and leaks in the others.
#define UPSHOT_TRY(...) UPSHOT_INTERNAL_TRY(UPSHOT_INTERNAL_UNIQUE, __VA_ARGS__)

#define UPSHOT_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(return, UPSHOT_INTERNAL_UNIQUE, __VA_ARGS__)

// `lhs` is a declaration or something to assign to. The macro declares a variable of its own, so an `if`
// or a loop around it needs braces. Put a declaration with a comma in parentheses: (auto [a, b]).
#define UPSHOT_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(return, UPSHOT_INTERNAL_UNIQUE, lhs, __VA_ARGS__)

// The same two, for coroutines.
#define UPSHOT_CO_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(co_return, UPSHOT_INTERNAL_UNIQUE, __VA_ARGS__)
#define UPSHOT_CO_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(co_return, UPSHOT_INTERNAL_UNIQUE, lhs, __VA_ARGS__)

// Prints the report and aborts, in every build mode. For start-up code and invariants.
#define UPSHOT_CHECK_OK(...) \
  ::upshot::internal::check_ok("UPSHOT_CHECK_OK(" #__VA_ARGS__ ") failed", __VA_ARGS__)
