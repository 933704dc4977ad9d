// Creates the nodes for messages and contexts, which is the path that has to be fast.
//
// A call site only loads registers. It calls a maker that is out of line, one for each list of argument
// types; knowing those types, the maker copies numbers and strings straight into the node.
#pragma once

#include <cstddef>
#include <new>
#include <source_location>
#include <string_view>
#include <type_traits>

#include "upshot/internal/argument.h"
#include "upshot/internal/format_string.h"
#include "upshot/internal/node.h"

namespace upshot::internal {

// An error with a new node, whose `count` arguments and the `bytes` after them are still to be written.
struct Started {
  Rep error;
  Argument* arguments;  // Null if there was no memory.
};

UPSHOT_INTERNAL_API Started start_message(Head head, const char* format, std::source_location origin,
                                          std::size_t count, std::size_t bytes, const void* caller) noexcept;
UPSHOT_INTERNAL_API Started start_layer(Rep inner, Head head, const char* format, std::size_t count,
                                        std::size_t bytes) noexcept;

// Whether an argument can be copied as it is, once a terminated C string has been measured. Anything else
// is left to new_message() and new_layer(), which print it, or read the format to see how much to keep.
UPSHOT_INTERNAL_INLINE bool settle(Argument& argument, Head head) noexcept {
  if (argument.kind == Kind::kCString && !argument.bytes && (head.flags & kBounded) == 0) {
    const auto* const text = static_cast<const char*>(argument.pointer);
    const std::size_t size = argument.size == UINT32_MAX ? std::string_view(text).size()
                                                         : std::string_view(text, argument.size).find('\0');
    if (size < argument.size) argument.size = static_cast<std::uint32_t>(size);
    argument.kind = Kind::kText;
  }
  return argument.kind < Kind::kText || (argument.kind < Kind::kCString && argument.size <= kMaxMessage);
}

constexpr std::size_t bytes_behind(const Argument& argument) noexcept {
  return argument.kind >= Kind::kText ? argument.size : 0;
}

UPSHOT_INTERNAL_INLINE void keep(const Argument& argument, Argument* place, char*& text) noexcept {
  ::new (place) Argument(argument);
  if (argument.kind < Kind::kText) return;
  place->pointer = text;
  text += argument.size;
}

UPSHOT_INTERNAL_INLINE void copy_text(const Argument& argument, char*& text) noexcept {
  if (argument.kind < Kind::kText) return;
  std::char_traits<char>::copy(text, static_cast<const char*>(argument.pointer), argument.size);
  text += argument.size;
}

// Writes the text last, so that little has to stay in registers across the calls that copy it.
template <class... A>
UPSHOT_INTERNAL_INLINE Rep finish(Started started, const A&... arguments) noexcept {
  if constexpr (sizeof...(A) > 0) {
    if (Argument* place = started.arguments) [[likely]] {
      char* text = reinterpret_cast<char*>(place + sizeof...(A));
      char* next = text;
      (keep(arguments, place++, next), ...);
      (copy_text(arguments, text), ...);
    }
  }
  return started.error;
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep message_with(Head head, const char* format, std::source_location origin,
                                        const void* caller, A... arguments) noexcept {
  if (!(settle(arguments, head) && ...)) [[unlikely]] {
    return new_message(head, format, origin, {arguments...}, caller);
  }
  const std::size_t bytes = (bytes_behind(arguments) + ... + 0);
  return finish(start_message(head, format, origin, sizeof...(A), bytes, caller), arguments...);
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep layer_with(Rep inner, Head head, const char* format, A... arguments) noexcept {
  if (!(settle(arguments, head) && ...)) [[unlikely]] {
    return new_layer(inner, head, format, {arguments...});
  }
  const std::size_t bytes = (bytes_behind(arguments) + ... + 0);
  return finish(start_layer(inner, head, format, sizeof...(A), bytes), arguments...);
}

template <class T>
using Passed = std::conditional_t<std::is_scalar_v<T>, std::remove_cv_t<T>, const T&>;

template <class... Args>
UPSHOT_INTERNAL_NOINLINE Rep make_message(Head head, const char* format, std::source_location origin,
                                          Passed<Args>... args) noexcept {
  return message_with(head, format, origin, UPSHOT_INTERNAL_CALLER, to_argument(args)...);
}

template <class... Args>
UPSHOT_INTERNAL_NOINLINE Rep make_layer(Rep inner, Head head, const char* format,
                                        Passed<Args>... args) noexcept {
  return layer_with(inner, head, format, to_argument(args)...);
}

template <class... Args>
UPSHOT_INTERNAL_INLINE Rep make_error(Code code, const Format<Args...>& format,
                                      const Args&... args) noexcept {
  const Head head = head_of(Role::kMessage, failure_code(code), format.bounded ? kBounded : 0);
  if constexpr (sizeof...(Args) == 0) {
    if (!format.literal) return make_message<std::string_view>(head, "%s", format.where, format.verbatim);
  }
  return make_message<Args...>(head, format.literal, format.where, args...);
}

template <class... Args>
UPSHOT_INTERNAL_INLINE Rep make_context(Rep inner, const Format<Args...>& format,
                                        const Args&... args) noexcept {
  const Head head = head_of(Role::kContext, Code::Ok, format.bounded ? kBounded : 0);
  if constexpr (sizeof...(Args) == 0) {
    if (!format.literal) return make_layer<std::string_view>(inner, head, "%s", format.verbatim);
  }
  return make_layer<Args...>(inner, head, format.literal, args...);
}

}  // namespace upshot::internal
