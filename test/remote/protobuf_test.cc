// The byte encoding against real protobuf, with the schema from docs/formats.md.
#include <portable_error.pb.h>

#include <algorithm>

#include "samples.h"

using upshot::PortableError;

namespace {

upshot::wire::PortableError to_message(const PortableError& error) {
  upshot::wire::PortableError message;
  message.set_code(static_cast<int>(error.code));
  message.set_message(error.message);
  message.set_hint(error.hint);
  for (const upshot::PortableDetail& detail : error.details) {
    upshot::wire::Detail& added = *message.add_details();
    added.set_domain(detail.domain);
    added.set_reason(detail.reason);
    for (const auto& [name, value] : detail.fields) {
      upshot::wire::Field& field = *added.add_fields();
      field.set_name(name);
      field.set_value(value);
    }
  }
  if (error.error_detail) message.set_error_detail(*error.error_detail);
  if (!error.cause.empty()) *message.mutable_cause() = to_message(error.cause[0]);
  for (const PortableError& member : error.joined) *message.add_joined() = to_message(member);
  for (const std::string& line : error.debug_lines) message.add_debug_lines(line);
  return message;
}

bool has_its_codes(const upshot::wire::PortableError& error) {
  return error.has_code() && (!error.has_cause() || has_its_codes(error.cause())) &&
         std::all_of(error.joined().begin(), error.joined().end(), has_its_codes);
}

}  // namespace

TEST_CASE("Upshot writes the very bytes that protobuf does, and reads them") {
  RandomErrors errors(2, {.debug = true, .trusted = true});
  for (std::size_t i = 0; i < 300; ++i) {
    PortableError error = upshot::to_portable(errors.next(3));
    error.debug_lines = {"", std::string(i * i, 'x')};  // Lengths of one, two and three bytes.
    const std::string bytes = to_message(error).SerializeAsString();
    REQUIRE(upshot::to_bytes(error) == bytes);
    REQUIRE(upshot::from_bytes(bytes) == error);
  }
}

TEST_CASE("Upshot and protobuf refuse the same cuts") {
  const std::string bytes = golden("portable_error.hex");
  for (std::size_t size = 1; size <= bytes.size(); ++size) {
    CAPTURE(size);
    upshot::wire::PortableError message;
    CHECK(upshot::from_bytes(bytes.substr(0, size)).has_value() ==
          message.ParseFromString(bytes.substr(0, size)));
  }
}

TEST_CASE("damaged and spliced bytes are taken or refused as protobuf does, and mean the same") {
  using namespace std::string_literals;
  const std::string whole = golden("portable_error.hex");
  // A group, its two halves, a piece of a cause, a code with bit 32 set, and a tag of five bytes and of six.
  const std::string pieces[] = {"\x4b\x08\x01\x53\x54\x4c",
                                "\x4b",
                                "\x4c",
                                "\x32\x03\x12\x01y",
                                "\x32\x02\x08\x05",
                                "\x08\x85\x80\x80\x80\x10",
                                "\x88\x80\x80\x80\x70\x05",
                                "\x88\x80\x80\x80\x80\0\x05"s};
  std::mt19937 random(3);
  int read = 0;
  for (int i = 0; i < 6000; ++i) {
    std::string bytes = whole;
    if (i % 2 == 0) bytes[random() % bytes.size()] = static_cast<char>(random());
    for (auto count = random() % 3; count > 0; --count) {
      const std::size_t places[] = {0, bytes.size(), random() % bytes.size()};
      bytes.insert(places[random() % 3], pieces[random() % std::size(pieces)]);
    }
    CAPTURE(i);
    upshot::wire::PortableError message;
    const bool is_valid = message.ParseFromString(bytes) && has_its_codes(message) && message.code() != 0;
    const std::optional<PortableError> error = upshot::from_bytes(bytes);
    REQUIRE(error.has_value() == is_valid);
    if (!error) continue;
    ++read;
    message.DiscardUnknownFields();
    REQUIRE(upshot::from_bytes(message.SerializeAsString()) == error);
  }
  CHECK(read > 1500);
}

TEST_CASE("groups nest as deep as protobuf lets them") {
  for (const std::size_t depth : {100U, 101U, 1'000'000U}) {
    const std::string bytes = "\x08\x05" + std::string(depth, '\x4b') + std::string(depth, '\x4c');
    CHECK(upshot::wire::PortableError().ParseFromString(bytes) == (depth == 100));
    CHECK(upshot::from_bytes(bytes).has_value() == (depth == 100));
  }
}
