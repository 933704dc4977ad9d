// Mistakes at the edge of an API.
#include <upshot/exception.h>
#include <upshot/interop/c.h>

inline constexpr auto kAny = [](const std::exception&) { return upshot::Aborted("any"); };
inline constexpr auto kRange = [](const std::range_error&) { return upshot::OutOfRange("range"); };
void work();

upshot::Status ordered() { return upshot::catching(work, kRange, kAny); }
upshot_status* guarded() { return upshot::c_guard(work); }

// clang-format off
#ifdef BASE_BEFORE_DERIVED  // HERE | an arm can never run
upshot::Status f() { return upshot::catching(work, kAny, kRange); }
#endif
#ifdef NUMBER_FROM_A_GUARD  // HERE | c_guard would drop this value
upshot_status* f() { return upshot::c_guard([] { return -1; }); }
#endif
// clang-format on
