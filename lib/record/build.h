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
  // The return address at which its stack starts, if capture_stack_traces() is on. It is null for a part or a
  // copy of another error, which gets none.
  const void* caller = nullptr;
};

// Returns make(), or an error that is only `code` if memory ran out on the way.
template <class Make>
Status or_bare_error(Code code, Make make) noexcept {
  return attempt(make, StatusAccess::adopt(bare_error(code)));
}

Status new_message(Code code, Source source, const char* format, Arguments arguments,
                   const Start& start) noexcept;

// An errno or another std::error_code, in terms that are the same on every platform.
struct ErrorNumber {
  std::string_view table;
  int value;
  bool from_errno;  // The context that comes next is no addition, but the format that the program gave.
};

// A message from outside, with at most two arguments, which keeps a number for its fingerprint.
Status new_numbered(Code code, const char* format, Arguments arguments, const ErrorNumber& number,
                    const Start& start) noexcept;

// The code of a join that has `so_far`, which is Ok at first, and gains a member with `next`.
Code joined_code(Code so_far, Code next) noexcept;

// No member is OK. A join with a message of its own, or with a code that its members would not give it,
// stays whole inside another join.
Status new_join(Code code, std::span<const Status> members, const Start& start,
                Source source = Source::kProgram) noexcept;
Status new_join(Code code, std::span<const Status> members, Source source, std::string_view message,
                const Start& start) noexcept;

void add_context(Status& error, Source source, std::string_view text) noexcept;
void add_hint(Status& error, Source source, std::string_view text) noexcept;
void add_note(Status& error, Source source, std::string_view line) noexcept;
void add_named(Status& error, Source source, const NamedDetail& detail, bool is_the_error) noexcept;
// Attaches the Request that `from` has of its own, which stays a peer's if it was one.
void inherit_request(Status& error, const Status& from) noexcept;
void add_hop(Status& error, const Location& hop) noexcept;
void add_also(Status& error, const Status& other) noexcept;
void set_origin(Status& error, const Location& origin) noexcept;
// Without memory, these two leave only the code.
void set_code(Status& error, Code code) noexcept;
void hide_requests(Status& error) noexcept;
// It takes the place of any cause that the error has.
void set_cause(Status& error, const Status& cause) noexcept;
// Has the error keep a copy of an object alive, for View::foreign() to find. detached() drops it.
void add_foreign(Status& error, const ObjectType& type, const void* object) noexcept;

// An object is found by the address of its ObjectType, so keep each of these in one variable.
template <class T>
constexpr ObjectType foreign_type() {
  const auto copy = [](void* to, const void* from, bool /*move*/) {
    std::construct_at(static_cast<T*>(to), *static_cast<const T*>(from));
  };
  return {sizeof(T), alignof(T), copy, [](void* object) { std::destroy_at(static_cast<T*>(object)); }};
}

// A copy that refers to nothing in the code that made the error; and the same with its values hidden.
Status detached_copy(View error) noexcept;
Status redacted_copy(View error) noexcept;

}  // namespace upshot::internal::v2
