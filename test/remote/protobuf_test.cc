// The byte encoding against real protobuf, with the schema from docs/formats.md.
#include <portable_error.pb.h>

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

TEST_CASE("damaged bytes that Upshot reads mean the same to protobuf") {
  std::mt19937 random(3);
  int read = 0;
  const std::string whole = golden("portable_error.hex");
  for (int i = 0; i < 3000; ++i) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const std::optional<PortableError> error = upshot::from_bytes(bytes);
    if (!error) continue;
    ++read;
    CAPTURE(i);
    upshot::wire::PortableError message;
    REQUIRE(message.ParseFromString(bytes));
    message.DiscardUnknownFields();
    REQUIRE(upshot::from_bytes(message.SerializeAsString()) == error);
  }
  CHECK(read > 1000);
}
