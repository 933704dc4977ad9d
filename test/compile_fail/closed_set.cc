#include <upshot/upshot.h>

struct Busy {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "busy"};
};
struct Forgotten {
  static constexpr upshot::ErrorSpec spec{.format = "forgotten"};
};
struct Stranger {
  static constexpr upshot::ErrorSpec spec{.format = "stranger"};
};

using Both = upshot::OneOf<Busy, Forgotten>;
using Narrow = upshot::Result<int, upshot::OneOf<Busy>>;
upshot::Result<int, Both> closed();
upshot::Result<int> open();

inline constexpr auto kValue = [](int) { return 0; };
inline constexpr auto kBusy = [](const Busy&) { return 1; };
inline constexpr auto kForgotten = [](const Forgotten&) { return 2; };
inline constexpr auto kStranger = [](const Stranger&) { return 3; };
inline constexpr auto kUnavailable = upshot::on<upshot::Code::Unavailable>([] { return 4; });
inline constexpr auto kOther = [](const upshot::Status&) { return 5; };
inline constexpr auto kAnything = [](const auto&) { return 6; };

int complete() { return upshot::match(closed(), kValue, kBusy, kForgotten); }

#ifdef MISSING_ARM  // HERE | not exhaustive | NoArmFor<.*Forgotten
int f() { return upshot::match(closed(), kValue, kBusy); }
#endif
#ifdef MISSING_ARM_ON_A_SET  // HERE | not exhaustive | NoArmFor<.*Forgotten
int f() { return upshot::match(closed().error(), kBusy); }
#endif
#ifdef ARM_OUTSIDE  // HERE | not in the closed set | NoCaseFor<.*Stranger
int f() { return upshot::match(closed(), kValue, kBusy, kForgotten, kStranger); }
#endif
#ifdef RECOVER_OUTSIDE  // HERE | not in the closed set | NoCaseFor<.*Stranger
auto f() { return upshot::recover(closed(), kStranger); }
#endif
#ifdef MISSING_CATCH_ALL  // HERE | needs a catch-all
int f() { return upshot::match(open(), kValue, kBusy); }
#endif
#ifdef MISSING_VALUE_ARM  // HERE | first arm takes the value
int f() { return upshot::match(closed(), kBusy, kForgotten); }
#endif
#ifdef NO_ARM_AT_ALL  // an error arm takes a typed error
int f() { return upshot::match(closed(), kValue, kBusy, kForgotten, kValue); }
#endif
#ifdef NO_COMMON_TYPE  // must return a common type
auto f() {
  return upshot::match(open(), kValue, [](const upshot::Status& s) { return s.message(); });
}
#endif
#ifdef NARROWING_SET  // HERE | never narrows | Forgotten
upshot::OneOf<Busy> f(Both both) { return both; }
#endif
#ifdef NARROWING_RESULT  // HERE | never narrows | Forgotten
Narrow f() { return closed(); }
#endif
#ifdef ERROR_OUTSIDE  // HERE | not in the closed set | Stranger
Narrow f() { return Stranger{}; }
#endif
#ifdef NARROWING_MACRO  // HERE | never narrows | Cases<Forgotten>
Narrow f() { return UPSHOT_TRY(closed()); }
#endif
#ifdef OPEN_INTO_CLOSED  // HERE | open Status cannot be returned
Narrow f() { return UPSHOT_TRY(open()); }
#endif
#ifdef IS_OUTSIDE  // Stranger | not in the closed set
bool f(Both both) { return both.is<Stranger>(); }
#endif
#ifdef RECOVER_FORGETS_TO_RETURN  // closed_set.cc | must return a T
auto f() {
  return upshot::recover(closed(), [](Busy) {});
}
#endif
#ifdef RECOVER_DANGLES  // HERE | does not dangle
auto f(upshot::Result<const int&, Both> r) { return upshot::recover(r, kBusy); }
#endif
#ifdef ARM_AFTER_THE_CATCH_ALL  // HERE | put the catch-all last
int f() { return upshot::match(open(), kValue, kOther, kBusy); }
#endif
#ifdef ARM_AFTER_A_GENERIC_ONE  // HERE | can never run
int f() { return upshot::match(closed(), kValue, kAnything, kOther); }
#endif
#ifdef SAME_ARM_TWICE  // HERE | can never run
auto f() { return upshot::recover(closed(), kBusy, kBusy); }
#endif
#ifdef ARM_AFTER_ITS_CODE  // HERE | can never run
int f() { return upshot::match(open(), kValue, kUnavailable, kBusy, kOther); }
#endif
#ifdef CODE_OUTSIDE  // HERE | can never run
auto f(upshot::Result<int, Forgotten> r) { return upshot::recover(r, kUnavailable); }
#endif
#ifdef SAME_CODE_TWICE  // HERE | can never run
int f() { return upshot::match(open(), kValue, kUnavailable, kUnavailable, kOther); }
#endif
