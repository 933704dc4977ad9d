#include "wire/protobuf.h"

#include "upshot/internal/attributes.h"

namespace upshot::internal::v2::wire {
namespace {

enum WireType : std::uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kDelimited = 2,
  kGroupStart = 3,
  kGroupEnd = 4,
  kFixed32 = 5
};

constexpr int kDeepestGroup = 100;

UPSHOT_INTERNAL_INLINE void put_varint(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

}  // namespace

void put_number(std::string& out, std::uint32_t field, std::uint64_t number) {
  put_varint(out, field << 3 | kVarint);
  put_varint(out, number);
}

void put_bytes(std::string& out, std::uint32_t field, std::string_view bytes) {
  put_varint(out, field << 3 | kDelimited);
  put_varint(out, bytes.size());
  out += bytes;
}

void put_text(std::string& out, std::uint32_t field, std::string_view text) {
  if (!text.empty()) put_bytes(out, field, text);
}

// The size is not known yet, so it gets one byte, which is enough for most messages.
std::size_t start_message(std::string& out, std::uint32_t field) {
  put_varint(out, field << 3 | kDelimited);
  out += '\0';
  return out.size();
}

void finish_message(std::string& out, std::size_t start) {
  std::string size;
  put_varint(size, out.size() - start);
  out[start - 1] = size[0];
  if (size.size() > 1) out.insert(start, size, 1);
}

std::string_view Reader::take(std::uint64_t size) {
  ok_ &= size <= rest_.size();
  const std::string_view taken = rest_.substr(0, ok_ ? static_cast<std::size_t>(size) : 0);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::uint64_t Reader::take_varint(int most_bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 7 * most_bytes && ok_ && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(rest_[0]);
    rest_.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  ok_ = false;
  return 0;
}

std::uint32_t Reader::take_tag() {
  const auto tag = static_cast<std::uint32_t>(take_varint(5));
  ok_ &= tag >> 3 != 0;
  return tag;
}

void Reader::take_value(std::uint32_t tag, Field& field, int depth) {
  switch (tag & 7) {
    case kVarint:
      field.type = Field::Type::kNumber;
      field.number = take_varint();
      break;
    case kDelimited:
      field.type = Field::Type::kBytes;
      field.bytes = take(take_varint(5));
      break;
    case kFixed64:
      take(8);
      break;
    case kFixed32:
      take(4);
      break;
    case kGroupStart:
      ok_ &= depth < kDeepestGroup;
      for (std::uint32_t inner = 0; ok_ && (inner = take_tag()) != tag - kGroupStart + kGroupEnd;) {
        Field ignored;
        take_value(inner, ignored, depth + 1);
      }
      break;
    default:
      ok_ = false;
  }
}

bool Reader::next(Field& field) {
  if (!ok_ || rest_.empty()) return false;
  const std::uint32_t tag = take_tag();
  field = {};
  field.id = tag >> 3;
  take_value(tag, field, 0);
  return ok_;
}

std::optional<Pair> read_pair(std::string_view bytes) {
  Pair pair;
  Reader reader(bytes);
  for (Field field; reader.next(field);) {
    if (field.is_bytes(1)) pair.first = field.bytes;
    if (field.is_bytes(2)) pair.second = field.bytes;
  }
  return reader.ok() ? std::optional(pair) : std::nullopt;
}

}  // namespace upshot::internal::v2::wire
