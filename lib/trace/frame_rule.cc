// The format is that of .eh_frame, in the Linux Standard Base. Its instructions are in section 6.4.2 of
// DWARF 5.
#include "trace/frame_rule.h"

#ifdef UPSHOT_HAVE_FRAME_RULES

#include <cstring>
#include <iterator>
#include <string_view>

// The unwinder exports this, but no installed header declares it. `bases` gets three addresses, of which the
// last is the function's.
extern "C" const void* _Unwind_Find_FDE(void* address, void* bases);  // NOLINT(bugprone-reserved-identifier)

namespace upshot::internal::v2 {
namespace {

// DWARF's numbers for the registers.
constexpr std::uint64_t kRbpColumn = 6;
constexpr std::uint64_t kRspColumn = 7;
constexpr std::uint64_t kReturnColumn = 16;

// Reads an entry of the table: a function's own (FDE), or the part that many share (CIE).
struct TableEntry {
  explicit TableEntry(const void* start) : at(static_cast<const unsigned char*>(start)) {
    const auto size = fixed<std::uint32_t>();
    end = at + size;
  }

  template <class T>
  T fixed() {
    T value;
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }

  // A number in LEB128. The sign of a negative one is not extended, so it reads as some number that is too
  // large.
  std::uint64_t varying() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      value |= std::uint64_t{*at & 0x7fU} << shift % 64;
      if (*at++ < 0x80) return value;
    }
  }

  void skip_block() {
    const std::uint64_t size = varying();
    at += size;
  }

  const unsigned char* at;
  const unsigned char* end;
};

// The size of an address with that encoding, or 0 if the encoding is a rare one.
unsigned size_of_address(unsigned encoding) {
  if ((encoding & 0x70) > 0x30) return 0;
  return (encoding & 7) == 3 ? 4 : (encoding & 7) == 4 || (encoding & 7) == 0 ? 8 : 0;
}

// Reads a shared entry up to its instructions. Returns the size of the addresses in the entries that use it,
// or 0 if it is unusual, as that of a signal's frame is.
unsigned read_shared_header(TableEntry& shared) {
  shared.at += 4;
  const auto version = shared.fixed<std::uint8_t>();
  const std::string_view letters = reinterpret_cast<const char*>(shared.at);
  shared.at += letters.size() + 1;
  // Code is counted in bytes, and data in words of 8 bytes downwards.
  if ((version != 1 && version != 3) || !letters.starts_with('z') || shared.varying() != 1 ||
      shared.fixed<std::uint8_t>() != 0x78 || shared.fixed<std::uint8_t>() != kReturnColumn) {
    return 0;
  }
  TableEntry data = shared;
  data.varying();
  shared.skip_block();
  unsigned address_size = 8;
  for (const char letter : letters.substr(1)) {
    if (letter != 'P' && letter != 'L' && letter != 'R') return 0;
    const unsigned size = size_of_address(data.fixed<std::uint8_t>());
    if (letter != 'L' && size == 0) return 0;
    if (letter == 'P') data.at += size;
    if (letter == 'R') address_size = size;
  }
  return address_size;
}

// Runs the instructions of the table up to one address, for the few registers that a FrameRule needs.
class RuleReader {
 public:
  RuleReader(std::uintptr_t function, std::uintptr_t return_address)
      : place_(function), goal_(return_address) {}

  // Returns false at an instruction whose effect a FrameRule cannot express.
  bool run(TableEntry entry) {
    while (entry.at < entry.end && place_ < goal_) {
      if (!run_one(entry)) return false;
    }
    return true;
  }

  FrameRule rule() const {
    if (row_.is_outermost) return FrameRule(FrameRule::kOutermost);
    if ((row_.base != kRspColumn && row_.base != kRbpColumn) || row_.to_return != 1 || row_.to_end % 8 != 0)
      return FrameRule();
    return FrameRule(row_.base == kRspColumn ? FrameRule::kRsp : FrameRule::kRbp, row_.to_end / 8,
                     row_.to_rbp);
  }

 private:
  struct Row {
    std::uint64_t base = 0;
    std::uint64_t to_end = 0;  // In bytes. The next two are in words, and are 0 if the register is not saved.
    std::uint64_t to_rbp = 0;
    std::uint64_t to_return = 0;
    bool is_outermost = false;
  };

  static bool is_needed(std::uint64_t column) {
    return column == kRbpColumn || column == kRspColumn || column == kReturnColumn;
  }

  bool set_saved(std::uint64_t column, std::uint64_t words) {
    if (column == kRbpColumn) row_.to_rbp = words;
    if (column == kReturnColumn) row_.to_return = words, row_.is_outermost = false;
    return column != kRspColumn;
  }

  bool run_one(TableEntry& entry) {
    const unsigned code = entry.fixed<std::uint8_t>();
    // Three instructions have their first operand in their low 6 bits.
    switch (code >= 0x40 ? code & 0xc0 : code) {
      case 0x00:  // nop
        return true;
      case 0x40:  // advance_loc, and its three longer forms
        return place_ += code & 0x3f, true;
      case 0x02:
        return place_ += entry.fixed<std::uint8_t>(), true;
      case 0x03:
        return place_ += entry.fixed<std::uint16_t>(), true;
      case 0x04:
        return place_ += entry.fixed<std::uint32_t>(), true;
      case 0x80: {  // offset
        const std::uint64_t words = entry.varying();
        return words != 0 && set_saved(code & 0x3f, words);
      }
      case 0xc0:  // restore
        return set_saved(code & 0x3f, 0);
      case 0x07: {  // undefined
        const std::uint64_t column = entry.varying();
        row_.is_outermost |= column == kReturnColumn;
        return column == kReturnColumn || !is_needed(column);
      }
      case 0x0a:  // remember_state
        if (remembered_count_ == std::size(remembered_)) return false;
        return remembered_[remembered_count_++] = row_, true;
      case 0x0b:  // restore_state
        if (remembered_count_ == 0) return false;
        return row_ = remembered_[--remembered_count_], true;
      case 0x0c:  // def_cfa
        row_.base = entry.varying();
        return row_.to_end = entry.varying(), true;
      case 0x0d:  // def_cfa_register
        return row_.base = entry.varying(), true;
      case 0x0e:  // def_cfa_offset
        return row_.to_end = entry.varying(), true;
      case 0x2e:  // GNU_args_size, which matters only to a handler of an exception
        return entry.varying(), true;
      default:
        return false;
    }
  }

  std::uintptr_t place_;
  std::uintptr_t goal_;
  Row row_;
  Row remembered_[4];
  std::size_t remembered_count_ = 0;
};

}  // namespace

FrameRule read_frame_rule(std::uintptr_t return_address) noexcept {
  std::uintptr_t bases[3] = {};
  // The call may be the last instruction of its function, so the address before its end is looked up.
  const void* const found = _Unwind_Find_FDE(reinterpret_cast<void*>(return_address - 1), bases);
  if (found == nullptr) return FrameRule(FrameRule::kOutermost);

  TableEntry own(found);
  const unsigned char* const link = own.at;
  TableEntry shared(link - own.fixed<std::uint32_t>());
  const unsigned address_size = read_shared_header(shared);
  if (address_size == 0) return FrameRule();
  own.at += std::size_t{2} * address_size;
  own.skip_block();

  RuleReader reader(bases[2], return_address);
  return reader.run(shared) && reader.run(own) ? reader.rule() : FrameRule();
}

}  // namespace upshot::internal::v2

#endif
