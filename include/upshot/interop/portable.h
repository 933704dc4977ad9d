// PortableError is an error as plain data. Every boundary that cannot carry C++ objects is a thin mapping
// of it, and so can yours be:
//
//   reply.send(upshot::to_bytes(upshot::to_portable(status, {})));  // What the public may see.
//   ...
//   if (auto error = upshot::from_bytes(reply.receive())) return upshot::from_portable(*error, error->code);
//
// On the far side is(), as() and match() find a named typed error, with no registration. Without their second
// arguments, a round trip gives an equal Status, but for unnamed details, which leave only their message.
//
// A PortableError is a tree, so a cause or a member that several errors share is written out for each. Those
// repeats may take 8 MiB plus twice as much as the rest. The tree is at most 100 deep, and holds at most
// 1,048,576 errors and 256 MiB of text. A last error or debug line says so where more were cut. None of these
// functions throws: without memory, the error keeps its code.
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
  std::string message = {};  // With its contexts, and without hints.
  std::string hint = {};     // Of a failed check: "expected rank == 4, but got 3 and 4".
  std::vector<PortableDetail> details = {};
  std::optional<std::size_t> error_detail = {};  // Which of them is the error itself.
  std::vector<PortableError> cause = {};         // None or one.
  std::vector<PortableError> joined = {};
  std::vector<std::string> debug_lines = {};  // For people. They show in report(), and nowhere else.

  bool operator==(const PortableError&) const = default;
};

// The whole error but for its locations and traces, for storage or for another part of the same program.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status) noexcept;
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error) noexcept;

// Who reads an error that leaves the process. docs/remote.md has the table of what each one gets.
enum class Audience {
  // Anyone. Gets the code, the joined errors and the named details that this program gave. Gets the message,
  // without its contexts, only if that describes a client's mistake in this program's own words. If the HTTP
  // status is 500 or more, or the text is an exception's, the system's or a peer's, the name of the code
  // takes the place of the message, and of each joined error's. With a status of 500 or more, details other
  // than Request and RetryAfter also go without their fields.
  Public,
  // Your own services. Also gets every message and field, contexts, and the details that a peer sent.
  Trusted,
  // A developer. Also gets causes, hints, source paths, stacks, Abseil payloads and a peer's debug lines.
  Debug,
};

struct SendOptions {
  Audience to = Audience::Public;
  // In place of the transport's limit, unless it is 0. For to_portable(), the size of the result's bytes. The
  // code and the first 128 bytes of the message always go.
  std::size_t max_bytes = 0;
};

// For a peer: to_portable(status, {}) holds only what the public may see. All text is valid UTF-8.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status,
                                                                      SendOptions options) noexcept;

// From a peer, and never OK. `transport` is the code that the transport gave, and it wins over the error's
// own, unless that is a finer form of it, as External is of Internal. Where it wins, the typed error is only
// attached. Fatal arrives as Internal: a peer cannot stop this process.
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error, Code transport) noexcept;

// The one byte encoding, in protobuf's wire format. It is empty if there was no memory for it.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::string to_bytes(const PortableError& error) noexcept;
// Nothing, if the bytes are not such an encoding, are past the limits above, or say OK and also something
// more.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::optional<PortableError> from_bytes(
    std::string_view bytes) noexcept;

}  // namespace upshot

#pragma pop_macro("Status")
