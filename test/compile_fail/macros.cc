// The mistakes of a newcomer's first hour.
#include <upshot/upshot.h>

#include <coroutine>
#include <iomanip>
#include <ostream>

struct MoveOnly {
  MoveOnly(MoveOnly&&) = default;
};
struct Busy {
  static constexpr upshot::ErrorSpec spec{.format = "busy"};
};

struct Task {
  struct promise_type {
    static Task get_return_object();
    static std::suspend_never initial_suspend();
    static std::suspend_never final_suspend() noexcept;
    static void return_value(const upshot::Status&);
    static void unhandled_exception();
  };
};

using Closed = upshot::Result<int, Busy>;
upshot::Result<int> number();
Closed closed();

// clang-format off
#ifdef BRACES  // HERE | write %v in place of \{\}
upshot::Status f() { return upshot::NotFound("no tensor {}", 1); }
#endif
#ifdef BRACES_IN_A_CONTEXT  // HERE | write %v in place of \{\}
upshot::Result<int> f() { return UPSHOT_TRY_WITH(number(), "%s of {:x}", 1, 2); }
#endif
#ifdef MOVE_ONLY_LVALUE  // HERE | write std::move around
upshot::Status f(upshot::Result<MoveOnly>& r) { UPSHOT_TRY(r); return {}; }
#endif
#ifdef MOVE_ONLY_LVALUE_ASSIGNED  // HERE | write std::move around
upshot::Status f(upshot::Result<MoveOnly, Busy>& r) { UPSHOT_ASSIGN_OR_RETURN(MoveOnly m, r); return {}; }
#endif
#ifdef CHECK_IN_A_COROUTINE  // macros.cc | In a coroutine, write the UPSHOT_CO_ form
Task f(int x) { UPSHOT_ENSURE(x > 0); co_return upshot::Ok(); }
#endif
#ifdef RETURN_IN_A_COROUTINE  // macros.cc | In a coroutine, write the UPSHOT_CO_ form
Task f() { co_await std::suspend_never(); UPSHOT_RETURN_IF_ERROR(number()); co_return upshot::Ok(); }
#endif
#ifdef VOID_FUNCTION  // macros.cc | Return a.*Status or a Result from this function
void f() { UPSHOT_RETURN_IF_ERROR(number()); }
#endif
#ifdef VALUE_IN_A_VOID_FUNCTION  // macros.cc | Return a.*Status or a Result from this function
void f() { UPSHOT_TRY(number()); }
#endif
#ifdef CHECK_IN_A_VOID_FUNCTION  // macros.cc | Return a.*Status or a Result from this function
void f() { UPSHOT_ENSURE_EQ(1, 2); }
#endif
#ifdef BOOL_FUNCTION  // macros.cc | Return a.*Status or a Result from this function
bool f() { UPSHOT_RETURN_IF_ERROR(number()); return true; }
#endif
#ifdef CHECK_IN_A_BOOL_FUNCTION  // macros.cc | Return a.*Status or a Result from this function
bool f() { UPSHOT_ENSURE(false, Busy{}); return true; }
#endif
#ifdef LAMBDA  // macros.cc | in a lambda say so with ->|must state its return type
auto f = [] { UPSHOT_RETURN_IF_ERROR(number()); return upshot::Status(); };
#endif
#ifdef VALUE_IN_A_LAMBDA  // macros.cc | in a lambda say so with ->|must state its return type
auto f = [] { return UPSHOT_TRY(closed()); };
#endif
#ifdef CHECK_IN_A_LAMBDA  // macros.cc | in a lambda say so with ->|must state its return type
auto f = [](int x) { UPSHOT_ENSURE_GT(x, 0) << "x"; return upshot::Status(); };
#endif
#ifdef CONTEXT_IN_A_PLAIN_MACRO  // HERE | write its _WITH form
upshot::Status f() { UPSHOT_RETURN_IF_ERROR(number(), "loading %d", 1); return {}; }
#endif
#ifdef CONTEXT_IN_A_PLAIN_TRY  // HERE | write its _WITH form
upshot::Result<int> f() { return UPSHOT_TRY(number(), "loading"); }
#endif
#ifdef CONTEXT_IN_A_PLAIN_ASSIGNMENT  // HERE | write its _WITH form
upshot::Result<int> f() { UPSHOT_ASSIGN_OR_RETURN(int x, number(), "loading %d", 1); return x; }
#endif
#ifdef CONTEXT_IN_A_CLOSED_SET  // HERE | no room for a context
Closed f() { return UPSHOT_TRY_WITH(closed(), "loading"); }
#endif
#ifdef PIECES_IN_A_CLOSED_SET  // HERE | no room for a context
Closed f() { UPSHOT_ENSURE(false, Busy{}) << "loading"; return 1; }
#endif
#ifdef MANIPULATOR  // HERE | manipulator has no effect
upshot::Status f() { UPSHOT_ENSURE(false) << std::hex << 1; return {}; }
#endif
#ifdef PRECISION  // HERE | manipulator has no effect
upshot::Status f() { UPSHOT_ENSURE(false) << std::setprecision(2) << 0.5; }
#endif
#ifdef FILL  // manipulator has no effect
upshot::Status f() { UPSHOT_ENSURE(false, Busy{}) << std::setfill('0') << 1; }
#endif
#ifdef OWN_MANIPULATOR  // HERE | manipulator has no effect
std::ostream& wide(std::ostream&); upshot::Status f() { UPSHOT_ENSURE(false) << wide << 1; }
#endif
#ifdef NO_BRACES  // macros.cc | put_braces_around_this_macro
upshot::Status f(int n) { if (n > 0) UPSHOT_ASSIGN_OR_RETURN(n, number()); return {}; }
#endif
#ifdef NO_BRACES_AND_A_COMMA  // macros.cc | put_braces_around_this_macro
upshot::Status f(int n) { while (n > 0) UPSHOT_ASSIGN_OR_RETURN(n, upshot::Result<int, Busy>(1)); return {}; }
#endif
// clang-format on
