// Turns any printable value into an Argument, so that one function in the library prints them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <string_view>
#include <type_traits>

#include "upshot/code.h"
#include "upshot/internal/spec_check.h"

namespace upshot::internal {

class Text;  // The library's output buffer.

inline constexpr std::size_t kMaxMessage = std::size_t{1} << 20;

enum class Kind : std::uint8_t {
  // The value is in the Argument. For an integer, `size` is its type's.
  kBool,
  kChar,
  kSigned,
  kUnsigned,
  kFloat,
  kDouble,
  kAddress,
  kCode,
  kNullString,
  kRedacted,
  kError,  // A counted reference to a cause, or to a member of a join.
  // `pointer` has `size` bytes.
  kText,
  kLongDouble,
  kSigned128,
  kUnsigned128,
  kCopiedCString,  // The address that a kCString had, then its text.
  // These cannot be kept as they are.
  kCString,  // Ends at a NUL, after `size` bytes or at the precision, whichever is first.
  kCustom,   // `pointer` is a Custom.
};

struct Argument {
  union {
    std::uint64_t integer;
    double real;
    const void* pointer;
  };
  std::uint32_t size;
  Kind kind;
  bool safe;   // redacted() keeps it.
  bool bytes;  // A C string of signed or unsigned char, which is text only to %s.
  bool unused;
};

struct Custom {
  const void* object;
  void (*print)(Text& out, const void* object);
};

using Arguments = std::initializer_list<Argument>;

// These return false once the buffer is full.
UPSHOT_INTERNAL_API bool append(Text& out, std::string_view text) noexcept;
UPSHOT_INTERNAL_API bool append(Text& out, const char* format, Arguments arguments);
UPSHOT_INTERNAL_API void append_streamed(Text& out, const void* object,
                                         void (*stream)(std::ostream&, const void*));

template <class T>
struct Safe {
  T value;
};

// What AbslStringify and absl::Format ask of a sink. Abseil's string_view may not be the standard's.
struct Sink {
  Text& out;

  void Append(std::string_view text) { append(out, text); }
  void Append(const auto& text)
    requires requires { text.size(); }
  {
    append(out, std::string_view(text.data(), text.size()));
  }
  void Append(std::size_t count, char c) {
    while (count-- > 0 && append(out, std::string_view(&c, 1))) {
    }
  }
  friend void AbslFormatFlush(Sink* sink, const auto& text) { sink->Append(text); }
};

namespace probe {

// An exact match, so that an enum is streamed only by an operator of its own and never as a char.
struct NoOperator {};
template <class T>
NoOperator operator<<(std::ostream&, const T&);

template <class T>
concept Lacks = requires(std::ostream& out, const T& value) {
  requires std::is_same_v<decltype(operator<<(out, value)), NoOperator>;
};

}  // namespace probe

template <class T>
concept Stringifies = requires(Sink& sink, const T& value) { AbslStringify(sink, value); };

template <class T>
concept Streams = !std::is_array_v<T> && requires(std::ostream& out, const T& value) { out << value; } &&
                  !(std::is_enum_v<T> && probe::Lacks<T>);

template <class T>
concept Range = requires(const T& range) { std::ranges::begin(range) != std::ranges::end(range); };

template <class T>
concept CharRange = requires(const T& range) {
  requires std::is_same_v<std::remove_cvref_t<decltype(*std::ranges::data(range))>, char>;
  std::ranges::size(range);
};

template <class T>
concept String = std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>;

#ifdef __SIZEOF_INT128__
template <class T>
concept Int128 = std::is_same_v<T, __int128_t> || std::is_same_v<T, __uint128_t>;
#else
template <class T>
concept Int128 = false;
#endif

template <class T>
constexpr bool is_printable() {
  if constexpr (std::is_member_pointer_v<T>) {
    return false;
  } else if constexpr (std::is_scalar_v<T> || Int128<T> || String<T> || TypedError<T> || Stringifies<T> ||
                       Streams<T>) {
    return true;
  } else if constexpr (Range<T>) {
    return is_printable<std::remove_cvref_t<decltype(*std::ranges::begin(std::declval<const T&>()))>>();
  } else {
    return false;
  }
}

template <class T>
struct CheckPrintable {
  static_assert(is_printable<T>(), "this type cannot be printed: give it AbslStringify or operator<<");
};
template <class T>
struct CheckPrintable<Safe<T>> : CheckPrintable<std::remove_cvref_t<T>> {};

constexpr std::uint32_t clamp_size(std::size_t size) noexcept {
  return size < UINT32_MAX ? static_cast<std::uint32_t>(size) : UINT32_MAX;
}

constexpr Argument integer_argument(Kind kind, std::uint64_t value, std::uint32_t size = 0) noexcept {
  return {{.integer = value}, size, kind, false, false, false};
}

constexpr Argument pointer_argument(Kind kind, const void* pointer, std::size_t size = 0) noexcept {
  return {{.pointer = pointer}, clamp_size(size), kind, false, false, false};
}

template <class T>
void print_custom(Text& out, const void* object);

template <class T>
Argument pointer_to_argument(T* pointer) noexcept {
  using Target = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Target, char> || std::is_same_v<Target, unsigned char> ||
                std::is_same_v<Target, signed char>) {
    Argument argument =
        pointer_argument(pointer != nullptr ? Kind::kCString : Kind::kNullString, pointer, UINT32_MAX);
    argument.bytes = !std::is_same_v<Target, char>;
    return argument;
  } else {
    return integer_argument(Kind::kAddress, reinterpret_cast<std::uintptr_t>(pointer));
  }
}

template <class T>
Argument number_to_argument(const T& value) noexcept {
  if constexpr (Int128<T>) {
    return pointer_argument(T(-1) < T(0) ? Kind::kSigned128 : Kind::kUnsigned128, &value, sizeof value);
  } else if constexpr (std::is_same_v<T, long double>) {
    return pointer_argument(Kind::kLongDouble, &value, sizeof value);
  } else if constexpr (std::is_floating_point_v<T>) {
    const Kind kind = sizeof value <= sizeof(float) ? Kind::kFloat : Kind::kDouble;
    return {{.real = static_cast<double>(value)}, 0, kind, false, false, false};
  } else {
    const Kind kind = std::is_same_v<T, bool>   ? Kind::kBool
                      : std::is_same_v<T, char> ? Kind::kChar
                      : std::is_signed_v<T>     ? Kind::kSigned
                                                : Kind::kUnsigned;
    return integer_argument(kind, static_cast<std::uint64_t>(value), sizeof value);
  }
}

// The result may refer to `value` and to `custom`, so use it within the same full expression.
template <class T>
Argument to_argument(const T& value, Custom&& custom = {}) noexcept {
  if constexpr (std::is_volatile_v<T>) {
    static_assert(std::is_scalar_v<T> && sizeof value <= 8, "copy this volatile value before printing it");
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_enum_v<T>) {
      return number_to_argument(+static_cast<std::underlying_type_t<Plain>>(value));
    } else {
      return to_argument(static_cast<Plain>(value));
    }
  } else if constexpr (!is_printable<T>()) {
    static_assert(sizeof(CheckPrintable<T>) > 0);
    return {};
  } else if constexpr (std::is_arithmetic_v<T> || Int128<T>) {
    return number_to_argument(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return integer_argument(Kind::kNullString, 0);
  } else if constexpr (std::is_pointer_v<T>) {
    return pointer_to_argument(value);
  } else if constexpr (std::is_array_v<T> && std::is_same_v<std::remove_extent_t<T>, char>) {
    return pointer_argument(Kind::kCString, value,
                            std::is_bounded_array_v<T> ? std::extent_v<T> : UINT32_MAX);
  } else if constexpr (std::is_same_v<T, Code>) {
    return integer_argument(Kind::kCode, static_cast<std::uint64_t>(value));
  } else if constexpr (String<T> && !TypedError<T>) {
    const std::string_view text = value;
    return pointer_argument(Kind::kText, text.data(), text.size());
  } else if constexpr (std::is_enum_v<T> && !Stringifies<T> && !Streams<T>) {
    return number_to_argument(+static_cast<std::underlying_type_t<T>>(value));
  } else {
    custom = {__builtin_addressof(value), print_custom<T>};
    return pointer_argument(Kind::kCustom, &custom);
  }
}

template <class T>
Argument to_argument(const Safe<T>& safe, Custom&& custom = {}) noexcept {
  Argument argument = to_argument(safe.value, static_cast<Custom&&>(custom));
  argument.safe = true;
  return argument;
}

// Calls f(format, arguments) with the message of a typed error.
template <class E, class F>
void with_message(const E& error, F f) {
  if constexpr (!CheckTypedError<E>::kValid) {
    return;
  } else if constexpr (E::spec.format != nullptr) {
    with_fields(error, [&](const auto&... fields) { f(E::spec.format, Arguments{to_argument(fields)...}); });
  } else if constexpr (Described<E>) {
    f("%s", Arguments{to_argument(error.describe())});
  }
}

template <class T>
void print_custom(Text& out, const void* object) {
  const T& value = *static_cast<const T*>(object);
  if constexpr (TypedError<T>) {
    append(out, "%s: ", {to_argument(T::spec.code)});
    with_message(value, [&](const char* format, Arguments arguments) { append(out, format, arguments); });
  } else if constexpr (Stringifies<T>) {
    Sink sink{out};
    AbslStringify(sink, value);
  } else if constexpr (Streams<T>) {
    append_streamed(out, object,
                    [](std::ostream& stream, const void* p) { stream << *static_cast<const T*>(p); });
  } else if constexpr (CharRange<T>) {
    append(out, std::string_view(std::ranges::data(value), std::ranges::size(value)));
  } else {
    append(out, "[");
    const char* format = "%v";
    for (const auto& element : value) {
      if (!append(out, format, {to_argument(element)})) return;
      format = ", %v";
    }
    append(out, "]");
  }
}

}  // namespace upshot::internal
