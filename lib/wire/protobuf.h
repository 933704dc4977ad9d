// The part of protobuf's wire format that errors need: varints and length-delimited fields. Upshot does not
// use protobuf itself, for two reasons. A program aborts if it links two copies of the generated google.rpc
// classes, and users of Abseil may not have protobuf at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace upshot::internal::v2::wire {

// Room that spares most encodings the cost of growing, beyond the size of any message that they hold.
inline constexpr std::size_t kUsualSize = 256;

void put_number(std::string& out, std::uint32_t field, std::uint64_t number);
void put_bytes(std::string& out, std::uint32_t field, std::string_view bytes);
// Writes nothing for an empty text, as in proto3.
void put_text(std::string& out, std::uint32_t field, std::string_view text);

// These two serve put_message(). The first returns where the contents start.
std::size_t start_message(std::string& out, std::uint32_t field);
void finish_message(std::string& out, std::size_t start);

// Writes a nested message in place. `put_fields` appends its contents to `out`.
template <class PutFields>
void put_message(std::string& out, std::uint32_t field, PutFields put_fields) {
  const std::size_t start = start_message(out, field);
  put_fields();
  finish_message(out, start);
}

struct Field {
  enum class Type { kNumber, kBytes, kOther };

  std::uint32_t id = 0;
  Type type = Type::kOther;
  std::uint64_t number = 0;
  std::string_view bytes;

  // As in protobuf, an int32 is the low 32 bits of the varint.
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

  // Returns false at the end, or if the input is malformed. A whole group counts as one field.
  bool next(Field& field);
  bool ok() const { return ok_; }

 private:
  // Protobuf reads at most 10 bytes of a number, and at most 5 of a tag or a size.
  std::uint64_t take_varint(int most_bytes = 10);
  std::uint32_t take_tag();
  void take_value(std::uint32_t tag, Field& field, int depth);
  std::string_view take(std::uint64_t size);

  std::string_view rest_;
  bool ok_ = true;
};

// Reads fields 1 and 2 of a message in which both are bytes, such as an Any or a map's entry. Returns nothing
// if the message is malformed.
using Pair = std::pair<std::string_view, std::string_view>;
std::optional<Pair> read_pair(std::string_view bytes);

}  // namespace upshot::internal::v2::wire
