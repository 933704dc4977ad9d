// As much of protobuf's wire format as errors need: varints and length-delimited fields. Upshot has its
// own because a second copy of generated google.rpc classes aborts a program that links its own, and
// because users of Abseil may have no protobuf at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace upshot::internal::v2::wire {

void put_number(std::string& out, std::uint32_t field, std::uint64_t number);
void put_bytes(std::string& out, std::uint32_t field, std::string_view bytes);
// Leaves out an empty one, as proto3 does.
void put_text(std::string& out, std::uint32_t field, std::string_view text);

struct Field {
  enum class Type { kNumber, kBytes, kOther };

  std::uint32_t id = 0;
  Type type = Type::kOther;
  std::uint64_t number = 0;
  std::string_view bytes;

  // As in protobuf, the low 32 bits.
  std::int32_t int32() const { return static_cast<std::int32_t>(number); }

  // As in protobuf, a known field of the wrong type counts as an unknown one.
  bool is_number(std::uint32_t wanted) const { return id == wanted && type == Type::kNumber; }
  bool is_bytes(std::uint32_t wanted) const { return id == wanted && type == Type::kBytes; }
};

//   Reader reader(bytes);
//   for (Field field; reader.next(field);) { ... }
//   return reader.ok();
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  // False at the end, and at anything malformed. A group is one field.
  bool next(Field& field);
  bool ok() const { return ok_; }

 private:
  // Of a tag or a size, protobuf reads 5 bytes at most.
  std::uint64_t take_varint(int most_bytes = 10);
  std::uint32_t take_tag();
  void take_value(std::uint32_t tag, Field& field, int depth);
  std::string_view take(std::uint64_t size);

  std::string_view rest_;
  bool ok_ = true;
};

// Fields 1 and 2 of a message in which both are bytes, such as an Any or a map's entry. Nothing if malformed.
using Pair = std::pair<std::string_view, std::string_view>;
std::optional<Pair> read_pair(std::string_view bytes);

}  // namespace upshot::internal::v2::wire
