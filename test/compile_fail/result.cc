#include <upshot/upshot.h>

upshot::Result<int> number();

#ifdef OK_AS_A_VALUE  // HERE | conver.* 'upshot::Ok'
upshot::Result<int> f() { return upshot::Ok(); }
#endif
#ifdef STATUS_AS_A_VALUE  // may not be Status
upshot::Result<upshot::Status> f() { return upshot::Ok(); }
#endif
#ifdef BOUND_TO_A_TEMPORARY  // HERE | conver.* 'int' to .*Result<const int ?&>
upshot::Result<const int&> f() { return 1; }
#endif
#ifdef STATUS_AS_BOOL  // HERE | 'upshot::Status' to (type )?'bool'
bool f() { return static_cast<bool>(upshot::Status()); }
#endif
#ifdef INTO_OPTIONAL  // conver.* to .*'std::optional<int>'
std::optional<int> f() { return UPSHOT_TRY(number()); }
#endif
#ifdef BARE_INT  // operand must be a Status
upshot::Result<int> f() { return UPSHOT_TRY(1), 2; }
#endif
#ifdef TEXT_AS_THE_ERROR  // last argument of a check is its error
upshot::Status f() { UPSHOT_ENSURE(false, "text"); }
#endif
#ifdef SECOND_OPERAND  // HERE
upshot::Result<int> f() { return UPSHOT_TRY(number(), number()); }
#endif
#ifdef SECOND_OPERAND_TO_CHECK  // no matching function for call to 'check_ok
void f() { UPSHOT_CHECK_OK(number(), number()); }
#endif
#ifdef EXPLICIT_FALLBACK  // HERE | no matching .*value_or
int f() { return number().value_or(upshot::Code::NotFound); }
#endif
#ifdef OR_ELSE_CHANGES_THE_TYPE  // same value type
auto f() {
  return number().or_else([](auto&&) { return upshot::Result<char>('a'); });
}
#endif
