#include <upshot/upshot.h>

upshot::Result<int> number();

#ifdef OK_AS_A_VALUE  // HERE | conver.* 'upshot::Ok'
upshot::Result<int> f() { return upshot::Ok(); }
#endif
#ifdef STATUS_AS_A_VALUE  // may not be Status
upshot::Result<upshot::Status> f() { return upshot::Ok(); }
#endif
#ifdef BOUND_TO_A_TEMPORARY  // HERE | about to end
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
#ifdef SECOND_OPERAND_TO_CHECK  // HERE | takes one operand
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
// clang-format off
#ifdef REFERENCE_TO_A_LOCAL  // HERE | about to end
upshot::Result<const std::string&> f() { std::string name; return name; }
#endif
#ifdef VIEW_OF_A_LOCAL  // HERE | a Result of an owning type
upshot::Result<std::string_view> f() { std::string name; return name; }
#endif
#ifdef VIEW_OF_A_FALLBACK  // HERE | no matching .*value_or
std::string_view f(const upshot::Result<std::string_view>& r) { return r.value_or(std::string()); }
#endif
#ifdef TRANSFORM_THAT_CAN_FAIL  // HERE | use and_then
auto f() { return number().transform([](int) { return number(); }); }
#endif
#ifdef TEXT_AS_BOOL  // HERE | a pointer is not a bool
upshot::Result<bool> f() { return "torn"; }
#endif
#ifdef NARROWED  // HERE | conver.*Result<int.*Result<short
upshot::Result<short> f() { return number(); }
#endif
#ifdef AS_ANY  // HERE | make a value of an error
std::any f() { return number(); }
#endif
#ifdef ARM_AS_ANY  // result.cc | error would become a value
auto f() { return upshot::match(number(), [](int n) { return std::any(n); }, [](const upshot::Status& s) { return s; }); }
#endif
// clang-format on
