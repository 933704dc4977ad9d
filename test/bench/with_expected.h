// std::expected, with messages from fmt and a variant for the typed error.
#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <expected>
#include <variant>

namespace {

struct Problem {
  int code;
  std::string text;
};
struct TooLong {
  int length;
  int limit;
};
struct Busy {};

using Outcome = std::expected<int, Problem>;
using TypedOutcome = std::expected<int, std::variant<Busy, TooLong>>;

int code_of(auto call) {
  const Outcome outcome = call();
  return outcome ? 0 : outcome.error().code;
}
std::size_t message_size_of(auto call) { return call().error().text.size(); }
int excess_of(auto call) {
  const TooLong e = std::get<TooLong>(call().error());
  return e.length - e.limit;
}

}  // namespace

#define FAIL_LITERAL() std::unexpected(Problem{11, "the prompt is too long for this model"})
#define FAIL_FORMATTED(model, length, limit) \
  std::unexpected(Problem{11, fmt::format("model {}: {} tokens, but the limit is {}", model, length, limit)})
#define FAIL_TYPED(length, limit) std::unexpected(TooLong{length, limit})
#define TAKE_OR(value, call, problem) \
  auto taken = (call);                \
  if (!taken) [[unlikely]] {          \
    return std::unexpected(problem);  \
  }                                   \
  const int value = *taken
#define TAKE(value, call) TAKE_OR(value, call, std::move(taken).error())
#define TAKE_IN_STAGE(value, call, stage) \
  TAKE_OR(value, call,                    \
          (Problem{taken.error().code, fmt::format("in stage {}: {}", stage, taken.error().text)}))
#define FAIL_SHAPES(given, wanted) \
  std::unexpected(Problem{11, fmt::format("the input is {}, but the model takes {}", given, wanted)})
#define FAIL_FLOATS(share, limit) \
  std::unexpected(Problem{11, fmt::format("{:.2f} of the cache is in use, over {:g}", share, limit)})
#define REQUIRE_SAME(a, b, model) \
  if ((a) != (b)) [[unlikely]]    \
  return std::unexpected(Problem{ \
      11, fmt::format("wrong length for {} (expected " #a " == " #b ", but got {} and {})", model, a, b)})
