// absl::StatusOr, passed up by hand, with a payload for the typed error.
#pragma once

#include <absl/status/statusor.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <array>
#include <bit>

namespace {

using Outcome = absl::StatusOr<int>;
using TypedOutcome = Outcome;

[[maybe_unused]] absl::Status too_long(int length, int limit) {
  const auto bytes = std::bit_cast<std::array<char, 8>>(std::array{length, limit});
  absl::Status status = absl::OutOfRangeError("");
  status.SetPayload("too_long", absl::Cord(absl::string_view(bytes.data(), bytes.size())));
  return status;
}

int code_of(auto call) { return call().status().raw_code(); }
std::size_t message_size_of(auto call) { return call().status().message().size(); }
int excess_of(auto call) {
  std::array<int, 2> fields{};
  call().status().GetPayload("too_long")->Flatten().copy(reinterpret_cast<char*>(&fields), sizeof fields);
  return fields[0] - fields[1];
}

}  // namespace

#define FAIL_LITERAL() absl::OutOfRangeError("the prompt is too long for this model")
#define FAIL_FORMATTED(model, length, limit) \
  absl::OutOfRangeError(absl::StrFormat("model %s: %d tokens, but the limit is %d", model, length, limit))
#define FAIL_TYPED(length, limit) too_long(length, limit)
#define TAKE_OR(value, call, error) \
  auto taken = (call);              \
  if (!taken.ok()) [[unlikely]] {   \
    return error;                   \
  }                                 \
  const int value = *taken
#define TAKE(value, call) TAKE_OR(value, call, std::move(taken).status())
#define TAKE_IN_STAGE(value, call, stage)     \
  TAKE_OR(value, call,                        \
          absl::Status(taken.status().code(), \
                       absl::StrFormat("in stage %d: %s", stage, taken.status().message())))
#define FAIL_SHAPES(given, wanted)                                                     \
  absl::OutOfRangeError(absl::StrFormat("the input is [%s], but the model takes [%s]", \
                                        absl::StrJoin(given, ", "), absl::StrJoin(wanted, ", ")))
#define FAIL_FLOATS(share, limit) \
  absl::OutOfRangeError(absl::StrFormat("%.2f of the cache is in use, over %g", share, limit))
#define REQUIRE_SAME(a, b, model) \
  if ((a) != (b)) [[unlikely]]    \
  return absl::OutOfRangeError(   \
      absl::StrFormat("wrong length for %s (expected " #a " == " #b ", but got %d and %d)", model, a, b))
