// Which types can be printed, and in which way.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "upshot/internal/format/argument.h"
#include "upshot/internal/format/rules.h"
#include "upshot/internal/format/times.h"

namespace upshot::internal {

// The wrapper that safe() returns.
template <class T>
struct Safe {
  T value;
};

// The sink that a user's AbslStringify is given, with all that absl::Format needs. The templates are there
// because Abseil's string_view may not be the standard's.
struct Sink {
  Text& out;

  void Append(std::string_view text) { internal::append(out, text); }
  void Append(const auto& text)
    requires requires { text.size(); }
  {
    internal::append(out, std::string_view(text.data(), text.size()));
  }
  // With a `char*`, every file would pay to rule out the constructor of string_view that takes iterators.
  void Append(std::size_t count, const char c) {
    while (count-- > 0 && internal::append(out, std::string_view(&c, sizeof c))) {
    }
  }
  friend void AbslFormatFlush(Sink* sink, const auto& text) { sink->Append(text); }
};

namespace v2 {
namespace probe {

// An enum or an atomic streams as a number even without an operator<< of its own. Each operator below is a
// better match than such a conversion and a worse one than the type's own operator. So the return type of a
// call tells whether the type has its own.
struct NoOperator {};

namespace enums {
template <class T>
NoOperator operator<<(std::ostream&, const T&);

template <class T>
concept Lacks = requires(std::ostream& out, const T& value) {
  requires std::is_same_v<decltype(operator<<(out, value)), NoOperator>;
};
}  // namespace enums

namespace classes {
struct Converted {
  Converted(const auto&);
};
NoOperator operator<<(std::ostream&, Converted);

template <class T>
concept Has = requires(std::ostream& out, const T& value) {
  requires !std::is_same_v<decltype(operator<<(out, value)), NoOperator>;
};
}  // namespace classes

// Overload resolution on number() finds the number type that a class converts to best.
template <class T>
struct Takes {
  static T number(T);
};
template <class... Ts>
struct TakesAny : Takes<Ts>... {
  using Takes<Ts>::number...;
};
using Numbers =
    TakesAny<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
             unsigned long, long long, unsigned long long, float, double, long double, const volatile void*>;

// This hides any format_as that is not in the namespace of its argument.
void format_as() = delete;
template <class T>
auto formatted(const T& value) -> decltype(format_as(value)) {
  return format_as(value);
}

}  // namespace probe

struct Unrelated {};

// The type of the number that T prints as, or void. If several conversions are equally good, the one to float
// is taken.
template <class T>
auto number_in() {
  // is_scalar would be wrong here: with libc++, a _Float16 is a scalar although it is not an arithmetic type.
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_array_v<T> ||
                std::is_convertible_v<const T&, Unrelated>) {
    return;
  } else if constexpr (!std::is_class_v<T> && !std::is_union_v<T>) {
    if constexpr (sizeof(T) < sizeof(float) && requires(T half) { static_cast<float>(half); }) return float();
  } else if constexpr (requires(const T& value) { probe::Numbers::number(value); }) {
    return decltype(probe::Numbers::number(std::declval<const T&>()))();
  } else if constexpr (requires(const T& value) { value.operator float(); }) {
    return float();
  }
}

template <class T>
using NumberIn = decltype(internal::number_in<T>());

template <class T>
concept Stringifies = requires(Sink& sink, const T& value) { AbslStringify(sink, value); };

template <class T>
concept ConvertsToNumber = std::is_arithmetic_v<NumberIn<T>> && !probe::classes::Has<T> && !Stringifies<T>;

template <class T>
concept Streams = !std::is_array_v<T> && !ConvertsToNumber<T> && requires(std::ostream& out, const T& value) {
  out << value;
} && !(std::is_enum_v<T> && probe::enums::Lacks<T>);

template <class T>
inline constexpr bool kIsPair = false;
template <class A, class B>
inline constexpr bool kIsPair<std::pair<A, B>> = true;

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
concept Range = requires(const T& range) { std::ranges::begin(range) != std::ranges::end(range); };

template <class T>
concept CharRange = requires(const T& range) {
  requires std::is_same_v<std::remove_cvref_t<decltype(*std::ranges::data(range))>, char>;
  std::ranges::size(range);
};

template <class T>
using ElementOf = std::remove_cvref_t<decltype(*std::ranges::data(std::declval<const T&>()))>;

template <class T>
concept String = std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>;

template <class T>
concept WideString =
    WideChar<typename T::traits_type::char_type> && requires(const T& text) { text.data() + text.size(); };

template <class T>
concept Path = requires(const T& path) {
  path.native();
  requires std::is_same_v<decltype(path.parent_path()), T>;
};

// The type that a user's format_as() turns a T into.
template <class T>
using Formatted = std::remove_cvref_t<decltype(probe::formatted(std::declval<const T&>()))>;

template <class T>
concept FormatsAs = !std::is_same_v<Formatted<T>, T> && !TypedError<T> && !Stringifies<T> && !Streams<T>;

#ifdef __SIZEOF_INT128__
template <class T>
concept Int128 = std::is_same_v<T, __int128_t> || std::is_same_v<T, __uint128_t>;
#else
template <class T>
concept Int128 = false;
#endif

// A contiguous range of plain numbers that has no way of its own to print. An error keeps a copy of its
// bytes. Since C++26 an optional is a range too.
template <class T>
concept NumberRange = !kIsOptional<T> && requires(const T& range) {
  requires std::is_arithmetic_v<ElementOf<T>> && sizeof(ElementOf<T>) <= 8;
  std::ranges::size(range);
} && Range<T> && !CharRange<T> && !WideString<T> && !TypedError<T> && !Stringifies<T> && !Streams<T>;

// `Depth` limits the recursion into a range whose elements hold ranges of its own type. Such a type does not
// print.
template <class T, int Depth = 16>
constexpr bool is_printable() {
  if constexpr (std::is_member_pointer_v<T> || Depth == 0) {
    return false;
  } else if constexpr (std::is_arithmetic_v<T> || String<T>) {
    return true;
  } else if constexpr (FormatsAs<T>) {
    return internal::is_printable<Formatted<T>, Depth - 1>();
  } else if constexpr (std::is_scalar_v<T> || Int128<T> || TypedError<T> || Stringifies<T> || Path<T> ||
                       Duration<T> || TimePoint<T> || Streams<T> || ConvertsToNumber<T> ||
                       std::is_same_v<T, std::nullopt_t>) {
    return true;
  } else if constexpr (kIsOptional<T>) {
    return internal::is_printable<std::remove_cv_t<typename T::value_type>, Depth - 1>();
  } else if constexpr (kIsPair<T>) {
    return internal::is_printable<std::remove_cvref_t<typename T::first_type>, Depth - 1>() &&
           internal::is_printable<std::remove_cvref_t<typename T::second_type>, Depth - 1>();
  } else if constexpr (Range<T>) {
    return internal::is_printable<
        std::remove_cvref_t<decltype(*std::ranges::begin(std::declval<const T&>()))>, Depth - 1>();
  } else {
    return false;
  }
}

template <class T>
struct CheckPrintable {
  static_assert(internal::is_printable<T>(),
                "this type cannot be printed: give it AbslStringify, operator<< or format_as");
};
template <class T>
struct CheckPrintable<Safe<T>> : CheckPrintable<std::remove_cvref_t<T>> {};

}  // namespace v2
}  // namespace upshot::internal
