// Each with_*.h spells the same few operations in one library, as its own manual would.
#pragma once

#include <upshot/upshot.h>

namespace {

struct TooLong {
  int length;
  int limit;
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::OutOfRange, .format = "%d tokens, limit %d"};
};
struct Busy {
  static constexpr upshot::ErrorSpec spec{.code = upshot::Code::Unavailable, .format = "busy"};
};

using Outcome = upshot::Result<int>;
using TypedOutcome = upshot::Result<int, upshot::OneOf<Busy, TooLong>>;

int code_of(auto call) { return static_cast<int>(call().code()); }
std::size_t message_size_of(auto call) { return call().error().message().size(); }
int excess_of(auto call) {
  return upshot::match(
      call(), [](int) { return 0; }, [](Busy) { return -1; }, [](TooLong e) { return e.length - e.limit; });
}

}  // namespace

#define FAIL_LITERAL() upshot::OutOfRange("the prompt is too long for this model")
#define FAIL_FORMATTED(model, length, limit) \
  upshot::OutOfRange("model %s: %d tokens, but the limit is %d", model, length, limit)
#define FAIL_TYPED(length, limit) \
  TooLong { length, limit }
#define TAKE(value, call) UPSHOT_ASSIGN_OR_RETURN(const int value, call)
#define TAKE_IN_STAGE(value, call, stage) \
  UPSHOT_ASSIGN_OR_RETURN_WITH(const int value, call, "in stage %d", stage)
#define FAIL_SHAPES(given, wanted) \
  upshot::OutOfRange("the input is %v, but the model takes %v", given, wanted)
#define FAIL_FLOATS(share, limit) upshot::OutOfRange("%.2f of the cache is in use, over %g", share, limit)
#define REQUIRE_SAME(a, b, model) UPSHOT_ENSURE_EQ(a, b, upshot::OutOfRange("wrong length for %s", model))
