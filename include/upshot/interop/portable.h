// PortableError is an error as plain data. Upshot's adapters for boundaries that cannot carry C++ objects are
// thin mappings of it, and you can build your own in the same way:
//
//   reply.send(upshot::to_bytes(upshot::to_portable(status, {})));  // What the public may see.
//   ...
//   if (auto error = upshot::from_bytes(reply.receive())) return upshot::from_portable(*error, error->code);
//
// In the receiver, is(), as() and match() find a named typed error, and nothing has to be registered. If
// to_portable() and from_portable() are both called without a second argument, a round trip gives an equal
// Status, except that only the message of an unnamed detail survives.
//
// A PortableError is a tree, so a cause or a member that several errors share is written out once for each of
// them. Those repeats may take 8 MiB plus twice the size of everything else. The tree is at most 100 deep,
// and holds at most 1,048,576 errors and 256 MiB of text. Where something was cut, a last error or debug line
// says so. No function here throws: without memory, the error keeps its code.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "upshot/status.h"

namespace upshot {

// A named detail, with its fields as text: decimal numbers, "true" and "false", and enums by number.
struct PortableDetail {
  std::string domain;
  std::string reason;
  std::vector<std::pair<std::string, std::string>> fields = {};

  // The value of a field, or null.
  const std::string* find(std::string_view name) const noexcept {
    for (const auto& field : fields) {
      if (field.first == name) return &field.second;
    }
    return nullptr;
  }

  bool operator==(const PortableDetail&) const = default;
};

struct PortableError {
  Code code = Code::Unknown;
  std::string message = {};  // With its contexts, but without `hint`.
  std::string hint = {};     // From a failed check: "expected rank == 4, but got 3 and 4".
  std::vector<PortableDetail> details = {};
  std::optional<std::size_t> error_detail = {};  // The index of the typed error in `details`, if any.
  std::vector<PortableError> cause = {};         // At most one element.
  std::vector<PortableError> joined = {};
  std::vector<std::string> debug_lines = {};  // For people. They show in report(), and nowhere else.

  bool operator==(const PortableError&) const = default;
};

// These two convert the whole error except for its locations and traces. Use them for storage, or between
// parts of one program.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status) noexcept;
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error) noexcept;

// Who reads an error that leaves the process. docs/remote.md has the table of what each one gets.
enum class Audience {
  // Anyone. The public gets the code, the joined errors and the named details that this program gave, except
  // for a SystemError or a CudaError. It gets the message, without its contexts, only if that describes a
  // client's mistake in this program's own words. If the HTTP status of the code is 500 or more, or the text
  // came from an exception, the system or a peer, the name of the code replaces the message, and the same
  // happens in each joined error. With a status of 500 or more, details other than Request and RetryAfter
  // also lose their fields. A Help is sent only with the message.
  Public,
  // Your own services, which also get every message and field, contexts, and the details that a peer sent.
  Trusted,
  // A developer, who also gets causes, hints, source paths, stack traces, Abseil payloads and a peer's debug
  // lines.
  Debug,
};

struct SendOptions {
  Audience to = Audience::Public;
  // If this is not 0, it replaces the transport's limit on size. For to_portable(), it limits the size of
  // to_bytes() of the result. The code and the first 128 bytes of the message are always sent.
  std::size_t max_bytes = 0;
};

// Converts an error for a peer, so to_portable(status, {}) holds only what the public may see. All text in
// the result is valid UTF-8.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status,
                                                                      SendOptions options) noexcept;

// Converts a peer's error, and never gives OK. `transport` is the code that the transport gave. It wins over
// the error's own code, unless that is a finer form of it, as External is of Internal. Where `transport`
// wins, the typed error is only attached, so match() does not take it. Fatal arrives as Internal, so that a
// peer cannot stop this process.
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error, Code transport) noexcept;

// Encodes the error in protobuf's wire format. The result is empty if there was no memory for it.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::string to_bytes(const PortableError& error) noexcept;
// Undoes to_bytes(). Returns nothing if the bytes are not such an encoding, pass the limits above on depth or
// on the number of errors, or have the code OK together with anything else. This sets no limit on the size of
// `bytes`, so your transport must.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::optional<PortableError> from_bytes(
    std::string_view bytes) noexcept;

}  // namespace upshot

#pragma pop_macro("Status")
