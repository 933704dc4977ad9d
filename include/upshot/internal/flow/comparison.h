// How UPSHOT_ENSURE_EQ and its siblings compare two operands, and what they show when the test fails.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include "upshot/internal/compare.h"
#include "upshot/status.h"

namespace upshot::internal::v2 {

// A comparison gives an outcome, which is a ScalarComparison or a Comparison. Both have `holds`, and
// add_to(), which gives an error its hint and its hop. add_to() also turns an OK Status into an Internal
// error, out of line.

template <class A, class B>
struct Compared {
  A a;
  B b;
};

template <class A, class B>
UPSHOT_INTERNAL_MAKER Rep add_comparison(Rep inner, const char* file, int line, const char* function,
                                         const char* expression, Compared<A, B> values) noexcept {
  return internal::make_hint(inner, {file, line, function}, expression, values.a, values.b);
}

// Numbers and pointers are kept as they are until the check knows that it must make a Status, so that a check
// in a function with a closed set allocates nothing.
template <class A, class B>
struct ScalarComparison {
  bool holds;
  A a;
  B b;

  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error, const Location& where, const char* expression) const noexcept {
    return internal::add_comparison<A, B>(error, where.file(), where.line(), where.function(), expression,
                                          {a, b});
  }
};

// Operands of other types may be temporaries that have ended before the error is made. So a failed comparison
// copies them at once into the hint of a stand-in error, and add_to() hands that hint to the real error.
struct Comparison {
  bool holds;
  Status hinted;

  UPSHOT_INTERNAL_INLINE Rep add_to(Rep error, const Location& where, const char* expression) const noexcept {
    return add_hint_of(error, StatusAccess::rep(hinted), where.file(), where.line(), where.function(),
                       expression);
  }
};

template <class A, class B>
UPSHOT_INTERNAL_MAKER Rep hint_with(const A& a, const B& b) noexcept {
  const Rep stand_in = internal::make_hint(bare_error(Code::Internal), {}, "", a, b);
  UPSHOT_INTERNAL_READ(stand_in);
  return stand_in;
}

template <class T>
constexpr decltype(auto) shown(const T& value) noexcept {
  if constexpr (internal::is_printable<T>()) {
    return value;
  } else {
    return static_cast<const char*>("(unprintable)");
  }
}

template <class A, class B>
UPSHOT_INTERNAL_INLINE constexpr auto outcome_with(bool holds, const A& a, const B& b) {
  if constexpr (UPSHOT_INTERNAL_ON_DEVICE && !kNever<A>) {
    return ScalarComparison<bool, bool>{holds, false, false};  // A hint would need a Status.
  } else {
    if (holds || std::is_constant_evaluated()) return Comparison{holds, {}};
    return Comparison{false,
                      StatusAccess::adopt(internal::hint_with(internal::shown(a), internal::shown(b)))};
  }
}

// The type in which a hint shows a scalar T that was compared with an Other. A pointer is compared as an
// address, so its text is never read. Two unequal numbers must not look alike, as 0.1F and 0.1 would, or '1'
// and 1.
template <class T, class Other>
auto shown_type() {
  if constexpr (std::is_convertible_v<T, const void*>) {
    return std::type_identity<const void*>{};
  } else if constexpr (std::is_floating_point_v<T> && std::is_floating_point_v<Other>) {
    return std::common_type<T, Other>{};
  } else {
    return std::conditional<std::is_same_v<T, char> && !std::is_same_v<Other, char>, int, T>{};
  }
}
template <class T, class Other>
using ShownAs = typename decltype(internal::shown_type<std::decay_t<T>, std::decay_t<Other>>())::type;

template <class T>
concept PlainScalar = std::is_scalar_v<std::decay_t<T>> && !std::is_member_pointer_v<std::decay_t<T>>;

template <class T>
concept CString = std::is_same_v<std::decay_t<T>, const char*> || std::is_same_v<std::decay_t<T>, char*>;
template <class T>
concept Literal = CString<T> && std::is_bounded_array_v<std::remove_reference_t<T>> &&
                  std::is_const_v<std::remove_reference_t<T>>;

template <class T>
constexpr bool is_null_text([[maybe_unused]] const T& operand) noexcept {
  if constexpr (CString<T> && std::is_pointer_v<T>) return operand == nullptr;
  return false;
}

// The text of a string of any kind. This never reads past the end of an array. kQuoted says that the operand
// stood in quotes in the check. It is then certainly a literal, so a zero byte does not end it.
template <bool kQuoted, class T>
constexpr std::string_view text_in(const T& text) noexcept {
  if constexpr (String<T>) {
    return text;
  } else if constexpr (kQuoted && std::is_bounded_array_v<T>) {
    return {text, std::extent_v<T> - 1};
  } else {
    if (internal::is_null_text(text)) return "(null)";
    std::size_t size = 0;
    while ((!std::is_bounded_array_v<T> || size != std::extent_v<T>) && text[size] != 0) ++size;
    return {text, size};
  }
}

// Whether a constant array has no zero byte, and so is a table of bytes and not a literal.
template <class T>
constexpr bool is_table(T& chars) noexcept {
  return Literal<T> && internal::text_in<false>(chars).size() == std::extent_v<T>;
}

template <class A, class B>
concept ComparesAsTextWith = CString<A> && (String<std::decay_t<B>> || Literal<B>);

template <Relation R, bool kQuotedA, bool kQuotedB, class A, class B>
constexpr auto check_texts(A& a, B& b) {
  if constexpr (CString<A> && CString<B>) {
    if (internal::is_table(a) || internal::is_table(b)) {  // The other may point into it, so is not read.
      const void* const addresses[] = {a, b};
      return internal::outcome_with(internal::compare<R>(addresses[0], addresses[1]), addresses[0],
                                    addresses[1]);
    }
  }
  const std::string_view texts[] = {internal::text_in<kQuotedA>(a), internal::text_in<kQuotedB>(b)};
  bool holds = internal::compare<R>(texts[0], texts[1]);
  if (internal::is_null_text(a) || internal::is_null_text(b)) {
    holds = R == Relation::kNotEqual;
  } else if constexpr (!CString<A> || !CString<B>) {
    // The string's class may have its own idea of what is equal.
    if (texts[CString<B>].find('\0') == std::string_view::npos) holds = internal::compare<R>(a, b);
  }
  return internal::outcome_with(holds, texts[0], texts[1]);
}

template <Relation R, bool kQuotedA, bool kQuotedB, class A, class B>
UPSHOT_INTERNAL_INLINE constexpr auto check(A&& a, B&& b) {
  if constexpr (ComparesAsTextWith<A, B> || ComparesAsTextWith<B, A>) {
    return internal::check_texts<R, kQuotedA, kQuotedB>(a, b);
  } else if constexpr (PlainScalar<A> && PlainScalar<B>) {
    return ScalarComparison<ShownAs<A, B>, ShownAs<B, A>>{
        internal::compare<R>(a, b), static_cast<ShownAs<A, B>>(a), static_cast<ShownAs<B, A>>(b)};
  } else {
    static_assert(
        R != Relation::kNotEqual || !std::is_null_pointer_v<std::decay_t<B>> ||
            !(ResultRef<A> || kIsOptional<std::decay_t<A>>),
        "an error or an empty optional is not null: check that there is a value, and then the pointer");
    return internal::outcome_with(internal::compare<R>(a, b), a, b);
  }
}

// Each operand passes through one of the four overloads of operand() on its way to check().

// A number goes by value, so that a static const member needs no definition.
template <class T>
concept NumberOrEnum = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <NumberOrEnum T>
UPSHOT_INTERNAL_INLINE constexpr T operand(T number) noexcept {
  return number;
}

// An atomic is read once, so that the hint shows the value that was compared.
template <class T>
concept Atomic = std::is_class_v<T> && requires(const T& atomic) {
  T::is_always_lock_free;
  requires std::is_arithmetic_v<decltype(atomic.load())>;
};
template <Atomic T>
UPSHOT_INTERNAL_INLINE constexpr auto operand(const T& atomic) noexcept {
  return atomic.load();
}

// A char buffer stays non-const, which lets check() tell it from a literal.
template <std::size_t N>
UPSHOT_INTERNAL_INLINE constexpr auto& operand(char (&buffer)[N]) noexcept {
  return buffer;
}

template <class T>
  requires(!NumberOrEnum<std::remove_cv_t<T>> && !Atomic<T>)
UPSHOT_INTERNAL_INLINE constexpr const T& operand(const T& other) noexcept {
  return other;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used in the same expression.
}

}  // namespace upshot::internal::v2
