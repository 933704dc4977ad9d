// The one way in which code outside lib/record/ reads an error. A View, and all that it gives, borrows from
// the Status that it was made from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/text.h"
#include "upshot/status.h"

namespace upshot::internal::v2 {

// A named detail, with its fields as text.
struct NamedDetail {
  std::string domain;
  std::string reason;
  std::vector<std::pair<std::string, std::string>> fields;

  bool operator==(const NamedDetail&) const = default;
};

// Whether this is the name of upshot::Help.
inline bool is_help(std::string_view domain, std::string_view reason) noexcept {
  return domain == "upshot" && reason == "HELP";
}

// One thing that an error carries besides its message. It is either a detail, which may be the typed error
// itself, or a note, which is a line of text for report().
class Extra {
 public:
  Extra(const Node& node, bool is_the_error) noexcept : node_(&node), is_the_error_(is_the_error) {}

  bool is_note() const noexcept;
  bool is_outside() const noexcept;  // Whether it came from a peer or from another library.
  bool is_the_error() const noexcept { return is_the_error_; }
  bool is_named() const noexcept;
  bool is_object() const noexcept;  // False for a note, and for a named detail that is kept as text.

  std::string text() const;                     // For a note or an object.
  std::string_view type_name() const noexcept;  // For an object, as the compiler spells it.
  std::optional<std::string> help() const;      // The text, if this is a Help that was attached.
  NamedDetail named() const;
  std::pair<std::string_view, std::string_view> name() const noexcept;  // The domain and reason of named().

 private:
  const Node* node_;
  bool is_the_error_;
};

// The message of a failed check that was given no error.
inline constexpr const char* kDefaultCheckMessage = "check failed";

// Selects the hints that a message includes.
enum class Hints {
  kAll,
  // Leaves out every hint, and the causes of the errors that also() added.
  kNone,
  // Only the hints that View::hint() cannot split off the end, because text from also() follows them.
  kInseparable,
  // Only the hints of checks that were given no error, whose message would otherwise be just "check failed".
  kNecessary,
};

struct MessageParts {
  Hints hints = Hints::kAll;
  bool members = true;  // If false, a join's own text is the count of its members.
  // Leaves out the contexts, the hints and the errors that also() added. If the error is_private(), its
  // message is only the name of its code.
  bool to_public = false;
};

class View {
 public:
  View() noexcept = default;
  explicit View(const Status& error) noexcept : rep_(StatusAccess::rep(error)) {}
  explicit View(Rep rep) noexcept : rep_(rep) {}

  Status status() const noexcept;
  bool ok() const noexcept { return rep_ == 0; }
  Code code() const noexcept { return code_of(rep_); }
  // Copies of one error have the same identity. Separate errors differ in it, unless both are bare codes.
  std::uintptr_t identity() const noexcept { return rep_; }

  // Both are cut at kMaxMessage. hint() gives the hints that Hints::kInseparable leaves out of the message,
  // without their parentheses.
  std::string message(MessageParts parts = {}) const noexcept;
  std::string hint() const noexcept;

  bool is_servers_fault() const noexcept { return http_status(code()) >= 500; }
  // Whether the message is withheld from the public, because the error is the server's fault or its text is
  // not the program's own.
  bool is_private() const noexcept;
  // Whether the error is a text that has gained nothing but contexts, hops, a stack trace or an origin.
  bool is_only_text() const noexcept;

  Location origin() const noexcept;
  std::vector<Location> return_trace() const;
  bool has_stack() const noexcept;
  StackTrace stack_trace() const noexcept;

  View cause() const noexcept;
  bool has_own_request() const noexcept;
  std::vector<Extra> extras() const;  // Oldest first.
  // The named detail that is() would find, whatever its fields.
  std::optional<Extra> find_named(std::string_view domain, std::string_view reason) const;
  const void* foreign(const ObjectType& type) const noexcept;  // What add_foreign() was given, or null.

  // The join at the root of this error, without the layers over it. OK if the root is not a join.
  View join() const noexcept;
  // Whether this is a join that has gained nothing but hops, a stack trace or an origin. Inside another join,
  // its members take its place.
  bool is_plain_join() const noexcept;
  // These three saturate at UINT64_MAX.
  std::uint64_t member_count() const noexcept;     // With plain joins flattened. 0 if this is not a join.
  std::uint64_t count_as_member() const noexcept;  // How many members it adds to another join.
  // How many errors its message lists, through joins at any depth. 1 if this is not a join.
  std::uint64_t weight() const noexcept;

  // These implement Status's == and std::hash. equals() may throw std::bad_alloc.
  bool equals(View other) const;
  std::size_t hash() const noexcept;

 private:
  friend class Members;
  Rep rep_ = 0;
};

constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) noexcept {
  return a + b < a ? UINT64_MAX : a + b;
}

// Goes through the members of a join in order. A few nodes can stand for more members than any loop could
// visit, so the caller decides for each plain join among them whether to open it or to step over it.
//
//   for (Members members(error); !members.done();) {
//     if (members.front().is_plain_join()) members.open(); else use(members.take());
//   }
class Members {
 public:
  explicit Members(View error) { push(error); }

  bool done() const noexcept { return next_.empty(); }
  View front() const noexcept;
  View take() noexcept;
  // Replaces front(), which is a join, by its members.
  void open() { push(take()); }

 private:
  void push(View error);

  std::span<const Argument> next_;
  std::vector<std::span<const Argument>> later_;
};

}  // namespace upshot::internal::v2
