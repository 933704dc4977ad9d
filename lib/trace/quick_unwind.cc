#include "trace/quick_unwind.h"

#ifdef UPSHOT_HAVE_FRAME_RULES

#include <atomic>
#include <optional>

#include "port/lock.h"
#include "trace/loader.h"

namespace upshot::internal::v2 {
namespace {

// Each entry is one word, so that no thread ever sees half of one. It holds a rule and the high bits of a
// return address. The low bits follow from the number of its row.
constexpr int kRowBits = 12;
using RuleRow = std::atomic<std::uint64_t>[4];
constinit RuleRow known_rules[1 << kRowBits] = {};
constinit std::atomic<std::uint32_t> loads_of_rules = 0;

RuleRow& row_for(std::uintptr_t address) {
  return known_rules[(address ^ address >> kRowBits) % (1U << kRowBits)];
}

UPSHOT_INTERNAL_INLINE std::optional<FrameRule> known_rule(std::uintptr_t address) {
  for (const std::atomic<std::uint64_t>& entry : row_for(address)) {
    const std::uint64_t word = entry.load(std::memory_order_relaxed);
    if (word >> FrameRule::kBits == address >> kRowBits) return FrameRule::from_low_bits(word);
  }
  return std::nullopt;
}

void keep_rule(std::uintptr_t address, FrameRule rule) {
  if (address >> kRowBits >> (64 - FrameRule::kBits) != 0) return;
  RuleRow& row = row_for(address);
  // In a full row the entries take turns to go, so that any few addresses that a program still uses come to
  // stay.
  static constinit std::atomic<unsigned> turn = 0;
  std::size_t place = 0;
  while (place < std::size(row) && row[place].load(std::memory_order_relaxed) != 0) ++place;
  if (place == std::size(row)) place = turn++ % std::size(row);
  row[place].store(address >> kRowBits << FrameRule::kBits | rule.bits(), std::memory_order_relaxed);
}

// A sanitizer knows nothing of the words that a call and a prologue write.
__attribute__((no_sanitize("address", "thread"))) inline std::uintptr_t word_below(std::uintptr_t end,
                                                                                   std::size_t words) {
  return *(reinterpret_cast<const std::uintptr_t*>(end) - words);
}

std::uintptr_t end_of_frame(Registers frame, FrameRule rule) {
  return (rule.base() == FrameRule::kRsp ? frame.rsp : frame.rbp) + std::uintptr_t{8} * rule.to_end();
}

UPSHOT_INTERNAL_INLINE Registers caller_of(Registers frame, FrameRule rule) {
  const std::uintptr_t end = end_of_frame(frame, rule);
  return {word_below(end, 1), end, rule.to_rbp() != 0 ? word_below(end, rule.to_rbp()) : frame.rbp};
}

}  // namespace

// A rule is learnt while its code is on a stack, and so before any other code can take its place. It is
// therefore enough that the table is emptied at some time after each load.
void keep_rules_current(std::uint32_t loads) noexcept {
  if (loads_of_rules.load(std::memory_order_acquire) == loads) return;
  const Lock lock(Lock::kLoader);
  if (const std::uint32_t before = loads_of_rules; before != 0 && before != loads) {
    for (RuleRow& row : known_rules) {
      for (std::atomic<std::uint64_t>& entry : row) entry.store(0, std::memory_order_relaxed);
    }
  }
  loads_of_rules = loads;
}

bool walk_by_rules(Registers start, Unwinding& unwinding) noexcept {
  Unwinding trial = unwinding;
  for (Registers frame = start; frame.rip != 0 && trial.record(frame.rip, false);) {
    const FrameRule rule = known_rule(frame.rip).value_or(FrameRule());
    if (rule.base() < FrameRule::kRsp) [[unlikely]] {
      if (rule.base() == FrameRule::kUnusual) return false;
      break;
    }
    frame = caller_of(frame, rule);
  }
  unwinding = trial;
  return true;
}

void Learner::see(_Unwind_Context* context) noexcept {
  const std::uintptr_t rip = _Unwind_GetIP(context);
  if (state_ == kStopped || (state_ == kBeforeStart && rip != last_.rip)) return;
  if (state_ == kLearning && rule_.base() == FrameRule::kOutermost) {
    if (rip != 0) rule_ = FrameRule();
    return see_end_of_stack();
  }
  // Past an unusual frame the unwinder may not know where rbp is, and asking for it could crash.
  constexpr int kRbpNumber = 6;
  const Registers frame{rip, _Unwind_GetCFA(context), _Unwind_GetGR(context, kRbpNumber)};
  const bool foretold = state_ == kBeforeStart
                            ? frame == last_
                            : end_of_frame(last_, rule_) == frame.rsp && caller_of(last_, rule_) == frame;
  if (is_new_) keep_rule(last_.rip, foretold ? rule_ : FrameRule());
  state_ = foretold && rip != 0 ? kLearning : kStopped;
  if (state_ == kStopped) return;

  last_ = frame;
  const std::optional<FrameRule> known = known_rule(rip);
  is_new_ = !known;
  // Code that was made at run time may be replaced with no load to tell of it.
  rule_ = known ? *known : is_loaded_code(rip - 1) ? read_frame_rule(rip) : FrameRule();
  if (rule_.base() == FrameRule::kUnusual) see_end_of_stack();
}

void Learner::see_end_of_stack() noexcept {
  if (state_ == kLearning && is_new_)
    keep_rule(last_.rip, rule_.base() == FrameRule::kOutermost ? rule_ : FrameRule());
  state_ = kStopped;
}

}  // namespace upshot::internal::v2

#endif
