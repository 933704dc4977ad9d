// Which types can be printed, and in which way.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string_view>
#include <type_traits>

#include "upshot/internal/format/argument.h"
#include "upshot/internal/typed/rules.h"

namespace upshot::internal {

// What safe() returns.
template <class T>
struct Safe {
  T value;
};

// What a user's AbslStringify is given, with all that absl::Format asks of it. Abseil's string_view may not
// be the standard's.
struct Sink {
  Text& out;

  void Append(std::string_view text) { internal::append(out, text); }
  void Append(const auto& text)
    requires requires { text.size(); }
  {
    internal::append(out, std::string_view(text.data(), text.size()));
  }
  void Append(std::size_t count, char c) {
    while (count-- > 0 && internal::append(out, std::string_view(&c, 1))) {
    }
  }
  friend void AbslFormatFlush(Sink* sink, const auto& text) { sink->Append(text); }
};

namespace v1 {
namespace probe {

// An enum streams as a number or a char even without an operator<< of its own. This one matches better than
// those conversions and worse than the enum's own, which tells the two cases apart.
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
    return internal::is_printable<
        std::remove_cvref_t<decltype(*std::ranges::begin(std::declval<const T&>()))>>();
  } else {
    return false;
  }
}

template <class T>
struct CheckPrintable {
  static_assert(internal::is_printable<T>(),
                "this type cannot be printed: give it AbslStringify or operator<<");
};
template <class T>
struct CheckPrintable<Safe<T>> : CheckPrintable<std::remove_cvref_t<T>> {};

}  // namespace v1
}  // namespace upshot::internal
