// PortableError is an error as plain data. Every boundary that cannot carry C++ objects is a thin mapping
// of it, and so can yours be:
//
//   queue.push(upshot::to_bytes(upshot::to_portable(status)));
//   ...
//   if (auto error = upshot::from_bytes(queue.pop())) return upshot::from_portable(*error);
//
// On the far side is(), as() and match() find a named typed error, with no registration. A round trip gives
// an equal Status, but for unnamed details, which leave only their message.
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

// Within one program or between parts that trust each other. It holds no location or trace.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status) noexcept;
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error) noexcept;

struct SendOptions {
  // Also sends causes, hints, source paths, stacks, Abseil payloads and the debug lines of other peers.
  bool debug = false;
  // For the edge that faces the world, and it overrides `debug`. Contexts, what also() added and all that
  // came from a peer stay behind. The message is only the name of the code where its HTTP status is 500 or
  // more, or where the text is an exception's, the system's or a peer's. The same goes for each joined error.
  // Your own arguments and named details are sent as given.
  bool to_public = false;
  // In place of the transport's limit, unless it is 0. For to_portable(), the size of the result's bytes. The
  // code and the first 128 bytes of the message always go.
  std::size_t max_bytes = 0;
};

// For a stranger. All text is valid UTF-8, and nothing about the inside of the program goes without `debug`.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API PortableError to_portable(const Status& status,
                                                                      SendOptions options) noexcept;

// From a stranger, and never OK. `transport` is the code that the transport gave, and it wins over the
// error's own, unless that is a finer form of it, as External is of Internal. Where it wins, the typed error
// is only attached. Fatal arrives as Internal: a peer cannot stop this process.
UPSHOT_INTERNAL_CONTAINER_API Status from_portable(const PortableError& error, Code transport) noexcept;

// The one byte encoding, in protobuf's wire format. It is empty if there was no memory for it.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::string to_bytes(const PortableError& error) noexcept;
// Nothing, if the bytes are no such encoding, are past the limits above, or say OK and also something more.
[[nodiscard]] UPSHOT_INTERNAL_CONTAINER_API std::optional<PortableError> from_bytes(
    std::string_view bytes) noexcept;

}  // namespace upshot

#pragma pop_macro("Status")
