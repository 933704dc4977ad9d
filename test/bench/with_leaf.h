// Boost.LEAF, with messages from fmt.
#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <boost/leaf.hpp>

namespace {

struct Number {
  int value;
};
struct FixedText {
  const char* value;
};
struct Text {
  std::string value;
};
struct TooLong {
  int length;
  int limit;
};

using Outcome = boost::leaf::result<int>;
using TypedOutcome = Outcome;

// LEAF keeps only what a handler asks for, so this one asks for the message, as a caller that may log it
// would.
int code_of(auto call) {
  const auto attempt = [&]() -> Outcome {
    Outcome outcome = call();
    if (outcome) *outcome = 0;
    return outcome;
  };
  return boost::leaf::try_handle_all(
      attempt, [](Number code, const Text*, const FixedText*) { return code.value; }, [] { return -1; });
}
std::size_t message_size_of(auto call) {
  return static_cast<std::size_t>(boost::leaf::try_handle_all(
      call, [](const Text& text) { return static_cast<int>(text.value.size()); }, [] { return 0; }));
}
int excess_of(auto call) {
  return boost::leaf::try_handle_all(call, [](TooLong e) { return e.length - e.limit; }, [] { return -1; });
}

}  // namespace

#define FAIL_LITERAL() BOOST_LEAF_NEW_ERROR(Number{11}, FixedText{"the prompt is too long for this model"})
#define FAIL_FORMATTED(model, length, limit) \
  BOOST_LEAF_NEW_ERROR(Number{11},           \
                       Text{fmt::format("model {}: {} tokens, but the limit is {}", model, length, limit)})
#define FAIL_TYPED(length, limit) BOOST_LEAF_NEW_ERROR(TooLong{length, limit})
#define TAKE(value, call) BOOST_LEAF_AUTO(value, call)
#define TAKE_IN_STAGE(name, call, stage)                                                   \
  const auto staged = boost::leaf::on_error(                                               \
      [](Text& text) { text.value = fmt::format("in stage {}: {}", stage, text.value); }); \
  BOOST_LEAF_AUTO(name, call)
#define FAIL_SHAPES(given, wanted) \
  BOOST_LEAF_NEW_ERROR(Number{11}, \
                       Text{fmt::format("the input is {}, but the model takes {}", given, wanted)})
#define FAIL_FLOATS(share, limit)  \
  BOOST_LEAF_NEW_ERROR(Number{11}, \
                       Text{fmt::format("{:.2f} of the cache is in use, over {:g}", share, limit)})
#define REQUIRE_SAME(a, b, model) \
  if ((a) != (b)) [[unlikely]]    \
  return BOOST_LEAF_NEW_ERROR(    \
      Number{11},                 \
      Text{fmt::format("wrong length for {} (expected " #a " == " #b ", but got {} and {})", model, a, b)})
