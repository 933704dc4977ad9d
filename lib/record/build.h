// How the rest of the library makes and extends errors. None of these throws: without memory a new error is
// only its code, and an extended one stays as it was. Extending OK does nothing.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "port/attempt.h"
#include "record/view.h"

namespace upshot::internal::v2 {

// Where a new error begins.
struct Start {
  Location origin = {};
  // The return address at which the stack trace starts, if capture_stack_traces() is on. It is null for a
  // part or a copy of another error, which gets no stack trace.
  const void* caller = nullptr;
};

// Returns make(), or an error that is only `code` if memory ran out on the way.
template <class Make>
Status or_bare_error(Code code, Make make) noexcept {
  return attempt(make, StatusAccess::adopt(bare_error(code)));
}

// The format may have no %p and no %.Ns, for which an argument must be kept in another way.
Status new_message(Code code, Source source, const char* format, Arguments arguments,
                   const Start& start) noexcept;

// An errno or another std::error_code, in terms that are the same on every platform.
struct ErrorNumber {
  std::string_view table;
  int value;
  // True if from_errno() made this error. Its first context then holds the caller's format, which the
  // fingerprint uses.
  bool from_errno;
};

// Makes an error whose text is not the program's own, and which keeps `number` for its fingerprint. The
// format may have at most two arguments.
Status new_numbered(Code code, const char* format, Arguments arguments, const ErrorNumber& number,
                    const Start& start) noexcept;

// The code of a join after it gains a member whose code is `next`. `so_far` is Ok before the first member.
Code joined_code(Code so_far, Code next) noexcept;

// None of the members may be OK. A join is not plain if it has a message of its own, or a code that its
// members would not give it. Such a join stays whole inside another join.
Status new_join(Code code, std::span<const Status> members, const Start& start,
                Source source = Source::kProgram) noexcept;
Status new_join(Code code, std::span<const Status> members, Source source, std::string_view message,
                const Start& start) noexcept;

// The texts of a named detail, borrowed from whatever holds them.
struct NamedTexts {
  std::string_view domain;
  std::string_view reason;
  std::span<const std::pair<std::string, std::string>> fields;
};

void add_context(Status& error, Source source, std::string_view text) noexcept;
void add_hint(Status& error, Source source, std::string_view text) noexcept;
void add_note(Status& error, Source source, std::string_view line) noexcept;
void add_named(Status& error, Source source, const NamedTexts& detail, bool is_the_error) noexcept;
// Attaches `request`, which is the Request of `from` and may be moved from. A peer's Request stays marked as
// such.
void inherit_request(Status& error, const Status& from, const DetailType& type, void* request) noexcept;
void add_hop(Status& error, const Location& hop) noexcept;
void add_also(Status& error, const Status& other) noexcept;
void set_origin(Status& error, const Location& origin) noexcept;
// Without memory, these two reduce the error to a bare code.
void set_code(Status& error, Code code) noexcept;
void hide_requests(Status& error) noexcept;
// Replaces any cause that the error already has.
void set_cause(Status& error, const Status& cause) noexcept;
// Stores a copy of an object in the error, for View::foreign() to find. detached() drops the object.
void add_foreign(Status& error, const ObjectType& type, const void* object) noexcept;

// Describes T for add_foreign(). An object is looked up by the address of its ObjectType, so keep the result
// in a single variable.
template <class T>
constexpr ObjectType foreign_type() {
  const auto copy = [](void* to, const void* from, bool /*move*/) {
    std::construct_at(static_cast<T*>(to), *static_cast<const T*>(from));
  };
  return {sizeof(T), alignof(T), copy, [](void* object) { std::destroy_at(static_cast<T*>(object)); }};
}

// These implement detached() and redacted(). Neither copy refers to anything in the code that made the error,
// and the second also hides its values.
Status detached_copy(View error) noexcept;
Status redacted_copy(View error) noexcept;

}  // namespace upshot::internal::v2
