// Reads from a function's unwind table how to get from its frame to its caller's, on x86-64 Linux with glibc.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__) && defined(__GLIBC__)
#define UPSHOT_HAVE_FRAME_RULES

namespace upshot::internal::v2 {

// The rule for one return address. It covers the frames that compilers usually make. Their end, which DWARF
// calls the CFA, is at a fixed distance from rsp or rbp, and their return address lies just below that end.
class FrameRule {
 public:
  enum Base : std::uint32_t {
    kUnusual,    // Only the system's unwinder can leave this frame.
    kOutermost,  // The stack ends here.
    kRsp,
    kRbp,
  };
  static constexpr int kBits = 29;

  // Both distances are in words of 8 bytes. The rule is unusual if one of them does not fit.
  constexpr explicit FrameRule(Base base = kUnusual, std::uint64_t to_end = 0, std::uint64_t to_rbp = 0)
      : bits_(to_end < 1U << 20 && to_rbp < 1U << 7 ? to_end << 9 | to_rbp << 2 | base : 0) {}

  static constexpr FrameRule from_low_bits(std::uint64_t word) {
    FrameRule rule;
    rule.bits_ = word % (1U << kBits);
    return rule;
  }
  constexpr std::uint64_t bits() const { return bits_; }

  constexpr Base base() const { return static_cast<Base>(bits_ & 3); }
  // From the base up to the frame's end.
  constexpr std::uint64_t to_end() const { return bits_ >> 9; }
  // From the end down to the caller's rbp, or 0 if the function leaves rbp alone.
  constexpr std::uint64_t to_rbp() const { return bits_ >> 2 & 127; }

 private:
  std::uint64_t bits_;
};

FrameRule read_frame_rule(std::uintptr_t return_address) noexcept;

}  // namespace upshot::internal::v2

#endif
