// Checks that could never fail, or that would lose or invert an error. No adapter is included.
#include <upshot/upshot.h>

#include <system_error>

enum Driver { kDone, kLost };
bool is_started();

template <class T>
T get();

upshot::Status check() {
  UPSHOT_ENSURE(is_started() && "it was started");
  UPSHOT_ENSURE(get<std::optional<int>>());
  UPSHOT_ENSURE(get<bool (*)()>());
  UPSHOT_ENSURE(get<Driver>() & kLost);
#ifdef LITERAL  // HERE | literal or an array never fails|turns string literal into bool
  UPSHOT_ENSURE("not supported");
#endif
#ifdef ARRAY  // HERE | literal or an array never fails
  UPSHOT_ENSURE(get<int(&)[2]>());
#endif
#ifdef FUNCTION  // HERE | never fails: call it|never be NULL
  UPSHOT_ENSURE(is_started);
#endif
#ifdef LAMBDA  // HERE | never fails: call it|always evaluate
  UPSHOT_ENSURE([] { return false; });
#endif
#ifdef ENUM  // HERE | 0 often means success
  UPSHOT_ENSURE(get<Driver>());
#endif
#ifdef ERROR_CODE  // HERE | pass it to UPSHOT_RETURN_IF_ERROR
  UPSHOT_ENSURE(get<std::error_code>());
#endif
#ifdef RESULT  // HERE | pass it to UPSHOT_RETURN_IF_ERROR
  UPSHOT_ENSURE(get<upshot::Result<int>>());
#endif
#ifdef C_HANDLE  // HERE | lose or invert this error
  UPSHOT_ENSURE(get<struct upshot_status*>());
#endif
#ifdef RESULT_NOT_NULL  // conditions.cc | pass it to UPSHOT_RETURN_IF_ERROR
  UPSHOT_ENSURE_NOT_NULL(get<upshot::Result<int*>>());
#endif
#ifdef RESULT_UNEQUAL_TO_NULL  // HERE | is not null
  UPSHOT_ENSURE_NE(get<upshot::Result<int*>>(), nullptr);
#endif
#ifdef OPTIONAL_NOT_NULL  // HERE | empty optional is not null
  UPSHOT_ENSURE_NOT_NULL(get<std::optional<int*>>());
#endif
  return upshot::Ok();
}
