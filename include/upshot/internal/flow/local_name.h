// The names of the variables that macros declare in scopes of their own. They do not come from a counter,
// because an inline function must read alike in every file, and header units check that it does.
#pragma once
#pragma GCC system_header  // Otherwise one macro inside another would draw -Wshadow.

#define UPSHOT_INTERNAL_LOCAL upshot_internal_outcome
// UPSHOT_TRY has a name of its own. It may stand in the head of another macro's loop, where g++ would take
// the same name for a second declaration.
#define UPSHOT_INTERNAL_TRIED upshot_internal_tried
