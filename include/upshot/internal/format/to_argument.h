// Turns a printable value into an Argument.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <type_traits>
#include <utility>

#include "upshot/code.h"
#include "upshot/internal/format/printable.h"

namespace upshot::internal::v2 {

template <class T>
UPSHOT_INTERNAL_HIDDEN void print_custom(Text& out, const void* object);

template <class T>
Argument custom_argument(const T& value, Custom& custom) noexcept {
  custom = {__builtin_addressof(value), print_custom<T>};
  return pointer_argument(Kind::kCustom, &custom);
}

// `most` is the size of the array, if that is known.
template <class T>
Argument pointer_to_argument(T* pointer, std::size_t most = UINT32_MAX) noexcept {
  using Target = std::remove_const_t<T>;
  constexpr bool kBytes = std::is_same_v<Target, unsigned char> || std::is_same_v<Target, signed char>;
  if constexpr (std::is_same_v<Target, char> || kBytes || WideChar<Target>) {
    Argument argument =
        internal::pointer_argument(pointer != nullptr ? Kind::kCString : Kind::kNullString, pointer, most);
    argument.bytes = kBytes;
    argument.element = sizeof(T);
    return argument;
  } else {
    return internal::integer_argument(Kind::kAddress, reinterpret_cast<std::uintptr_t>(pointer));
  }
}

template <class T>
Argument number_to_argument(const T& value) noexcept {
  if constexpr (Int128<T>) {
    const Kind kind = T(-1) < T(0) ? Kind::kSigned128 : Kind::kUnsigned128;
    return internal::pointer_argument(kind, &value, sizeof value);
  } else if constexpr (std::is_same_v<T, long double>) {
    return internal::pointer_argument(Kind::kLongDouble, &value, sizeof value);
  } else if constexpr (std::is_floating_point_v<T>) {
    const Kind kind = sizeof value <= sizeof(float) ? Kind::kFloat : Kind::kDouble;
    return {{.real = static_cast<double>(value)}, 0, kind, false, false, 0};
  } else {
    const Kind kind = std::is_same_v<T, bool>   ? Kind::kBool
                      : std::is_same_v<T, char> ? Kind::kChar
                      : std::is_signed_v<T>     ? Kind::kSigned
                                                : Kind::kUnsigned;
    return internal::integer_argument(kind, static_cast<std::uint64_t>(value), sizeof value);
  }
}

template <auto... Values>
constexpr const char* enumerators() noexcept {
  return UPSHOT_INTERNAL_SIGNATURE;
}
template <class E, std::size_t... I>
constexpr const char* enumerators_of(std::index_sequence<I...>) noexcept {
  return internal::enumerators<static_cast<E>(static_cast<std::underlying_type_t<E>>(I))...>();
}

// The size keeps apart the names that a file sees if it only declares the enum.
template <class E, std::size_t kSignatureSize>
struct UPSHOT_INTERNAL_HIDDEN NamesOf {
  static inline constinit EnumNames names = {
      internal::enumerators_of<E>(std::make_index_sequence<kNamedValues>{}), {}};
};

template <class E>
Argument enum_to_argument(E value) noexcept {
  const auto number = +static_cast<std::underlying_type_t<E>>(value);
  if constexpr (!std::is_convertible_v<E, int> && !std::is_same_v<E, std::byte>) {
    using Names =
        NamesOf<E, __builtin_strlen(internal::enumerators_of<E>(std::make_index_sequence<kNamedValues>{}))>;
    if (static_cast<std::uint64_t>(number) < kNamedValues)
      return internal::pointer_argument(Kind::kEnumerator, &Names::names, static_cast<std::size_t>(number));
  }
  return internal::number_to_argument(number);
}

template <class T>
Argument numbers_to_argument(const T* first, std::size_t count) noexcept {
  // No message could show more than kMaxMessage numbers.
  Argument argument = internal::pointer_argument(Kind::kNumbers, first,
                                                 (count < kMaxMessage ? count : kMaxMessage) * sizeof(T));
  argument.element = internal::element_tag(internal::number_to_argument(T()).kind, sizeof(T));
  return argument;
}

// The result may refer to `value` and to `custom`, so use it within the same full expression.
template <class T>
Argument to_argument(const T& value, Custom&& custom = {}) noexcept {
  if constexpr (std::is_volatile_v<T>) {
    static_assert(std::is_scalar_v<T> && sizeof value <= 8, "copy this volatile value before printing it");
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_enum_v<T>) {
      return internal::enum_to_argument<Plain>(value);
    } else {
      return internal::to_argument(static_cast<Plain>(value));
    }
  } else if constexpr (!internal::is_printable<T>()) {
    static_assert(sizeof(CheckPrintable<T>) > 0);
    return {};
  } else if constexpr (WideChar<T>) {
    Argument unit = internal::number_to_argument(value);
    unit.element = sizeof value;
    return unit;
  } else if constexpr (std::is_arithmetic_v<T> || Int128<T>) {
    return internal::number_to_argument(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    return integer_argument(Kind::kNullString, 0);
  } else if constexpr (std::is_pointer_v<T>) {
    return internal::pointer_to_argument(value);
  } else if constexpr (std::is_array_v<T> &&
                       (std::is_same_v<std::remove_extent_t<T>, char> || WideChar<std::remove_extent_t<T>>)) {
    return internal::pointer_to_argument(value, std::is_bounded_array_v<T> ? std::extent_v<T> : UINT32_MAX);
  } else if constexpr (std::is_same_v<T, Code>) {
    return internal::integer_argument(Kind::kCode, static_cast<std::uint64_t>(value));
  } else if constexpr (String<T> && !TypedError<T>) {
    const std::string_view text = value;
    return pointer_argument(Kind::kText, text.data(), text.size());
  } else if constexpr (Path<T> && !Stringifies<T>) {
    return internal::to_argument(value.native(), static_cast<Custom&&>(custom));
  } else if constexpr (requires {
                         requires FormatsAs<T> && std::is_arithmetic_v<Formatted<T>> &&
                                      sizeof(Formatted<T>) <= 8;
                       }) {
    return internal::number_to_argument(probe::formatted(value));
  } else if constexpr (FormatsAs<T>) {
    return internal::custom_argument(value, custom);
  } else if constexpr (ConvertsToNumber<T> && !TypedError<T> && !std::is_same_v<NumberIn<T>, long double>) {
    return internal::number_to_argument(static_cast<NumberIn<T>>(value));
  } else if constexpr (std::is_enum_v<T> && !Stringifies<T> && !Streams<T>) {
    return internal::enum_to_argument(value);
  } else if constexpr (NumberRange<T>) {
    return internal::numbers_to_argument(decltype(std::ranges::data){}(value),
                                         static_cast<std::size_t>(decltype(std::ranges::size){}(value)));
  } else {
    return internal::custom_argument(value, custom);
  }
}

template <class T>
Argument to_argument(const Safe<T>& safe, Custom&& custom = {}) noexcept {
  Argument argument = internal::to_argument(safe.value, static_cast<Custom&&>(custom));
  argument.safe = true;
  return argument;
}

// Calls f(format, arguments) with the message of a typed error.
template <class E, class F>
void with_message(const E& error, F f) {
  if constexpr (!CheckTypedError<E>::kValid) {
    return;
  } else if constexpr (E::spec.format != nullptr) {
    internal::with_fields(error, [&](const auto&... fields) {
      constexpr const char* kFormat = E::spec.format;
      f(kFormat, Arguments{internal::to_argument(fields)...});
    });
  } else if constexpr (Described<E>) {
    f("%s", Arguments{internal::to_argument(error.describe())});
  }
}

template <class T>
void print_range(Text& out, const T& range) {
  using Element = std::remove_cvref_t<decltype(*std::ranges::begin(range))>;
  constexpr bool kIsMap = requires { typename T::mapped_type; } && kIsPair<Element> && !Streams<Element>;
  internal::append(out, kIsMap ? "{" : "[");
  const char* separator = "";
  for (const auto& element : range) {
    if (!internal::append(out, std::exchange(separator, ", "))) return;
    if constexpr (kIsMap) {
      internal::append(out, "%v: %v",
                       {internal::to_argument(element.first), internal::to_argument(element.second)});
    } else {
      internal::append(out, "%v", {internal::to_argument(element)});
    }
  }
  internal::append(out, kIsMap ? "}" : "]");
}

template <class T>
void print_custom(Text& out, const void* object) {
  const T& value = *static_cast<const T*>(object);
  if constexpr (TypedError<T>) {
    constexpr Code kCode = T::spec.code;
    internal::append(out, "%s: ", {internal::to_argument(kCode)});
    internal::with_message(
        value, [&](const char* format, Arguments arguments) { internal::append(out, format, arguments); });
  } else if constexpr (Stringifies<T>) {
    Sink sink{out};
    AbslStringify(sink, value);
  } else if constexpr (Duration<T>) {
    internal::append(out, "%v", {internal::to_argument(value.count())});
    internal::append_time_unit(out, T::period::num, T::period::den);
  } else if constexpr (CalendarTime<T> || (TimePoint<T> && !Streams<T>)) {
    if constexpr (CalendarTime<T>) {
      if (internal::print_calendar_time(out, value)) return;
    }
    internal::append(out, "%v", {internal::to_argument(value.time_since_epoch())});
  } else if constexpr (Streams<T>) {
    internal::append_streamed(
        out, object, [](std::ostream& stream, const void* p) { stream << *static_cast<const T*>(p); });
  } else if constexpr (FormatsAs<T>) {
    internal::append(out, "%v", {internal::to_argument(probe::formatted(value))});
  } else if constexpr (WideString<T>) {
    internal::append_wide(out, value.data(), value.size(), sizeof(*value.data()));
  } else if constexpr (ConvertsToNumber<T>) {  // A long double, which an Argument only points to.
    internal::append(out, "%v", {internal::to_argument(static_cast<NumberIn<T>>(value))});
  } else if constexpr (std::is_same_v<T, std::nullopt_t>) {
    internal::append(out, "nullopt");
  } else if constexpr (kIsOptional<T>) {
    value ? internal::append(out, "%v", {internal::to_argument(*value)}) : internal::append(out, "nullopt");
  } else if constexpr (kIsPair<T>) {
    internal::append(out, "(%v, %v)",
                     {internal::to_argument(value.first), internal::to_argument(value.second)});
  } else if constexpr (CharRange<T>) {
    // These call temporaries, since calling std::ranges::data or size itself would take the address of a
    // variable in a header: see UPSHOT_INTERNAL_HIDDEN.
    internal::append(
        out, std::string_view(decltype(std::ranges::data){}(value), decltype(std::ranges::size){}(value)));
  } else {
    internal::print_range(out, value);
  }
}

}  // namespace upshot::internal::v2
