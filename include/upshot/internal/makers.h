// The inline code that makes an error quickly, in the layout that record.h describes.
//
// A call site only loads registers and calls a maker, which is an out-of-line function with one instance for
// each list of argument types. Knowing those types, the maker copies numbers and strings straight into the
// node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>

#include "upshot/internal/record.h"
#include "upshot/location.h"

namespace upshot::internal::v2 {

// Records a hop in place if the node is unshared and has room.
UPSHOT_INTERNAL_INLINE bool try_hop(Rep rep, std::source_location where) noexcept {
  if (!is_node(rep)) [[unlikely]] {
    return false;
  }
  Node* const node = node_of(rep);
  const std::uint64_t state = UPSHOT_INTERNAL_LOAD_ACQUIRE(node->state);
  if (state > kLastHop) [[unlikely]] {
    return false;
  }
  node->state = state + sizeof where;
  ::new (reinterpret_cast<char*>(node) + state) std::source_location(where);
  return true;
}

// Whether the argument can be copied as it is. Any other is left to new_error() and new_layer(), which
// measure it, print it, or read the format to see how much of it to keep.
constexpr bool is_plain(const Argument& argument, Head head) noexcept {
  return argument.kind < Kind::kText ||
         (argument.kind < Kind::kCString && !head.has(kPartial) && argument.size <= kMaxMessage);
}

constexpr std::size_t bytes_behind(const Argument& argument) noexcept {
  return argument.kind >= Kind::kText ? argument.size : 0;
}

UPSHOT_INTERNAL_INLINE void write_argument(const Argument& argument, Argument* place, char*& bytes) noexcept {
  ::new (place) Argument(argument);
  if (argument.kind < Kind::kText) return;
  place->pointer = bytes;
  bytes += argument.size;
}

UPSHOT_INTERNAL_INLINE void write_bytes(const Argument& argument, char*& bytes) noexcept {
  if (argument.kind < Kind::kText) return;
  std::char_traits<char>::copy(bytes, static_cast<const char*>(argument.pointer), argument.size);
  bytes += argument.size;
}

// Writes the bytes last, so that little has to stay in registers across the calls that copy them.
template <class... A>
UPSHOT_INTERNAL_INLINE Rep fill(Started started, const A&... arguments) noexcept {
  if constexpr (sizeof...(A) > 0) {
    if (Argument* place = started.arguments) [[likely]] {
      char* bytes = reinterpret_cast<char*>(place + sizeof...(A));
      char* next = bytes;
      (internal::write_argument(arguments, place++, next), ...);
      (internal::write_bytes(arguments, bytes), ...);
    }
  }
  return started.error;
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep error_with(Head head, const char* format, const char* file, const char* function,
                                      const void* caller, A... arguments) noexcept {
  if (!(internal::is_plain(arguments, head) && ...)) [[unlikely]] {
    return internal::new_error(head, format, file, function, {arguments...}, caller);
  }
  const Extent extent = internal::extent_of(sizeof...(A), (internal::bytes_behind(arguments) + ... + 0));
  return internal::fill(start_error(head, format, file, function, extent, caller), arguments...);
}

template <class... A>
UPSHOT_INTERNAL_INLINE Rep layer_with(Rep inner, Head head, const char* format, const char* file,
                                      const char* function, A... arguments) noexcept {
  if (!(internal::is_plain(arguments, head) && ...)) [[unlikely]] {
    return internal::new_layer(inner, head, format, file, function, {arguments...});
  }
  const Extent extent = internal::extent_of(sizeof...(A), (internal::bytes_behind(arguments) + ... + 0));
  return internal::fill(start_layer(inner, head, format, file, function, extent), arguments...);
}

// A maker copies its arguments itself only where that pays. With a C string to measure, or in an unoptimised
// build, the copying code would be several times as large, so new_error() or new_layer() does the work.
template <class T>
concept MayBeCString = std::is_convertible_v<const T&, const char*>;

template <class T>
using Passed = std::conditional_t<std::is_scalar_v<T>, std::remove_cv_t<T>, const T&>;

template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_root(Head head, const char* format, const char* file, const char* function,
                                    Passed<Args>... args) noexcept {
  if constexpr (!(MayBeCString<Args> || ...)) {
    return internal::error_with(head, format, file, function, UPSHOT_INTERNAL_CALLER,
                                internal::to_argument(args)...);
  } else {
    return internal::new_error(head, format, file, function, {internal::to_argument(args)...},
                               UPSHOT_INTERNAL_CALLER);
  }
}

template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_layer(Rep inner, Head head, const char* format, const char* file,
                                     const char* function, Passed<Args>... args) noexcept {
  if constexpr (kOptimised && !(MayBeCString<Args> || ...)) {
    return internal::layer_with(inner, head, format, file, function, internal::to_argument(args)...);
  } else {
    return internal::new_layer(inner, head, format, file, function, {internal::to_argument(args)...});
  }
}

// The maker for a layer that has no place.
template <class... Args>
UPSHOT_INTERNAL_MAKER Rep make_placeless_layer(Rep inner, Head head, const char* format,
                                               Passed<Args>... args) noexcept {
  return internal::layer_with(inner, head, format, nullptr, nullptr, internal::to_argument(args)...);
}

// The functions that the other headers call.

// Whose words a text holds: the program's own, or those of an exception, the system or a peer.
enum class Source : unsigned { kProgram = 0, kOutside = kOutsideText };

template <std::size_t Count>
constexpr unsigned flags_of(const CheckedFormat<Count>& format) noexcept {
  return format.form == format.kPartialLiteral ? kPartial : 0U;
}

// Tells the compiler that `error` is not OK, which it cannot see through a call, so that it drops later
// tests.
UPSHOT_INTERNAL_INLINE constexpr Rep known_error(Rep error) noexcept {
  UPSHOT_INTERNAL_ASSUME(error != 0);
  return error;
}

template <std::size_t Count>
UPSHOT_INTERNAL_INLINE Head head_of_error(Code code, Source source,
                                          const CheckedFormat<Count>& format) noexcept {
  return Head(Role::kMessage, static_cast<unsigned>(source) | internal::flags_of(format), failure_code(code),
              format.where.line());
}

// An unoptimised build calls this, since it would gain nothing from a maker for each list of types.
template <std::size_t Count>
Rep make_any_error(Code code, Source source, const CheckedFormat<Count>& format,
                   Arguments arguments) noexcept {
  return new_error(internal::head_of_error(code, source, format), format.text, format.where.file(),
                   format.where.function(), arguments, UPSHOT_INTERNAL_CALLER);
}

template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_error(Code code, Source source, const Format<Args...>& format,
                                             const Args&... args) noexcept {
  if constexpr (!kOptimised && sizeof...(Args) > 0) {
    return internal::make_any_error(code, source, format, {internal::to_argument(args)...});
  } else {
    const Head head = internal::head_of_error(code, source, format);
    const Location& origin = format.where;
    if constexpr (sizeof...(Args) == 0) {
      if (format.is_verbatim()) {
        return known_error(internal::make_root<std::string_view>(head, "%s", origin.file(), origin.function(),
                                                                 format.verbatim()));
      }
    }
    return internal::known_error(
        internal::make_root<Args...>(head, format.text, origin.file(), origin.function(), args...));
  }
}

template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_context(Rep inner, const Format<Args...>& format,
                                               const Args&... args) noexcept {
  const Head head(Role::kContext, internal::flags_of(format));
  if constexpr (sizeof...(Args) == 0) {
    if (format.is_verbatim()) {
      return known_error(
          internal::make_placeless_layer<std::string_view>(inner, head, "%s", format.verbatim()));
    }
  }
  return internal::known_error(internal::make_placeless_layer<Args...>(inner, head, format.text, args...));
}

// Adds a context and a hop in one node.
template <class... Args>
UPSHOT_INTERNAL_ALWAYS_INLINE Rep make_context_at(Rep inner, const Location& hop,
                                                  const Format<Args...>& format,
                                                  const Args&... args) noexcept {
  const Head head(Role::kContext, internal::flags_of(format), Code::Ok, hop.line());
  if constexpr (sizeof...(Args) == 0) {
    if (format.is_verbatim()) {
      return internal::make_layer<std::string_view>(inner, head, "%s", hop.file(), hop.function(),
                                                    format.verbatim());
    }
  }
  return internal::make_layer<Args...>(inner, head, format.text, hop.file(), hop.function(), args...);
}

// Adds the hint of a failed check and a hop in one node. The expression is source text, so redacted() keeps
// it.
template <class... Values>
UPSHOT_INTERNAL_INLINE Rep make_hint(Rep inner, const Location& hop, const char* expression,
                                     const Values&... values) noexcept {
  if (inner == 0) [[unlikely]] {
    inner = error_for_ok_status(hop.file(), hop.line(), hop.function());
  }
  const char* const format = sizeof...(Values) == 0 ? "expected %s" : "expected %s, but got %v and %v";
  return internal::layer_with(
      inner, Head(Role::kHint, 0, Code::Ok, hop.line()), format, hop.file(), hop.function(),
      internal::to_argument(upshot::safe(std::string_view(expression))), internal::to_argument(values)...);
}

template <class Line>
Rep make_note(Rep inner, Source source, const Line& line) noexcept {
  return internal::make_placeless_layer<Line>(inner, Head(Role::kNote, static_cast<unsigned>(source)), "%s",
                                              line);
}

}  // namespace upshot::internal::v2
