// Macros that pass an error up to the caller, and add their place to its return trace.
//
//   upshot::Result<Tensor> load(const std::string& path) {
//     auto bytes = UPSHOT_TRY_WITH(read_file(path), "loading %s", path);
//     UPSHOT_RETURN_IF_ERROR(verify(bytes));
//     return Tensor(bytes);
//   }
//
// The operand is a Status, a Result or a type with an Adapter, and is evaluated once. An lvalue stays
// intact: its value is copied, so std::move a move-only one. The enclosing function returns one of the
// same kinds, and a lambda must say which. Temporaries in the operand end with it, before the value is used,
// so a value that is a view or a reference must not point into one.
//
// Each _WITH form ends in a format and its arguments, which are evaluated only on failure and become a
// context. Put its operand in parentheses if that has a bare comma. A closed set cannot hold a context.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include "upshot/result.h"

#include "upshot/internal/flow/propagate.h"

// An expression: the value, which is an lvalue for Result<T&>. It needs GCC, Clang or nvcc. Keep it out of
// coroutines, braced initialisers and new-expressions: GCC miscompiles the first and leaks in the others.
#define UPSHOT_TRY(...) UPSHOT_INTERNAL_TRY(UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_TRY_WITH(operand, ...) UPSHOT_INTERNAL_TRY(UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)

// One statement. Pieces may follow it, which are evaluated only on failure, print as %v does, and together
// make one context:
//
//   UPSHOT_RETURN_IF_ERROR(step()) << "in " << describe(node);
#define UPSHOT_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_RETURN_IF_ERROR_WITH(operand, ...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)

// `lhs` is a declaration or something to assign to. The macro declares a variable of its own, so under an
// `if` or a loop it compiles only in braces. Put a declaration with a comma in parentheses: (auto [a, b]).
#define UPSHOT_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (), __VA_ARGS__)
#define UPSHOT_ASSIGN_OR_RETURN_WITH(lhs, operand, ...)                                                \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (__VA_ARGS__), \
                                   operand)

// The same four, for coroutines.
#define UPSHOT_CO_RETURN_IF_ERROR(...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, (), __VA_ARGS__)
#define UPSHOT_CO_RETURN_IF_ERROR_WITH(operand, ...) \
  UPSHOT_INTERNAL_RETURN_IF_ERROR(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, (__VA_ARGS__), operand)
#define UPSHOT_CO_ASSIGN_OR_RETURN(lhs, ...) \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (), __VA_ARGS__)
#define UPSHOT_CO_ASSIGN_OR_RETURN_WITH(lhs, operand, ...)                                                \
  UPSHOT_INTERNAL_ASSIGN_OR_RETURN(UPSHOT_INTERNAL_CO_RETURN, UPSHOT_INTERNAL_UNIQUE, lhs, (__VA_ARGS__), \
                                   operand)

// Prints the report and aborts, in every build mode. It is for start-up code and invariants. It is one
// statement, and pieces may follow it.
#define UPSHOT_CHECK_OK(...) UPSHOT_INTERNAL_CHECK_OK("UPSHOT_CHECK_OK(" #__VA_ARGS__ ") failed", __VA_ARGS__)

namespace upshot {

// to_status(x) is the Status of any operand. It is an object, so that a call of your own to_status never
// finds it by its argument.
UPSHOT_INTERNAL_HIDDEN inline constexpr internal::ToStatus to_status;

}  // namespace upshot

#pragma pop_macro("Status")
