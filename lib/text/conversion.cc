#include "text/conversion.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "port/attempt.h"
#include "port/reals.h"
#include "text/enumerator.h"
#include "text/printf_numbers.h"
#include "text/unicode.h"
#include "upshot/code.h"

namespace upshot::internal::v2 {

namespace {

// The limit on a width or a precision. It exceeds any message, so clamping changes nothing that is kept.
constexpr std::int64_t kWidest = kMaxMessage + 8192;

template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

bool is_one_of(char letter, std::string_view set) { return set.find(letter) != std::string_view::npos; }

template <class T>
void write_shortest(Text& out, T number) {
  char digits[64];
  const char* const end = real_to_chars(digits, digits + sizeof digits, number);
  out.append(std::string_view(digits, static_cast<std::size_t>(end - digits)));
}

void write_address(Text& out, std::uint64_t address) {
  if (address == 0) return out.append("(nil)");
  write_integer(out, {.alternate = true, .width = {}, .precision = {}, .letter = 'x'}, address,
                sizeof address, false);
}

// An enum is a number to every conversion but %s and %v.
Argument without_name(const Argument& argument) {
  return argument.kind == Kind::kEnumerator ? integer_argument(Kind::kSigned, argument.size, sizeof(int))
                                            : argument;
}

bool is_c_string(const Argument& argument) {
  return argument.kind == Kind::kCString || argument.kind == Kind::kCopiedCString ||
         argument.kind == Kind::kNullString;
}

// Whether a conversion shows the address of a C string and leaves its text unread.
bool shows_address(const Argument& argument, char letter) {
  return letter == 'p' || (argument.bytes && letter != 's');
}

std::uint64_t address_in(const Argument& argument) {
  return reinterpret_cast<std::uintptr_t>(
      argument.kind == Kind::kCopiedCString ? load<const void*>(argument.pointer) : argument.pointer);
}

void write_custom(Text& out, const Custom& custom) {
  if (out.full()) return;
  if (!attempt([&] { custom.print(out, custom.object); })) out.append("(printing threw)");
}

template <class T>
void write_each(Text& out, const Argument& numbers) {
  const auto* const bytes = static_cast<const char*>(numbers.pointer);
  for (std::size_t at = 0; at < numbers.size && !out.full(); at += sizeof(T)) {
    if (at != 0) out.append(", ");
    if constexpr (std::is_same_v<T, bool>) {
      out.append(bytes[at] != 0 ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
      out.append_integer(load<T>(bytes + at));
    } else {
      write_shortest(out, load<T>(bytes + at));
    }
  }
}

template <class... Ts>
void write_each_of_its_size(Text& out, const Argument& numbers) {
  ((element_size(numbers) == sizeof(Ts) ? write_each<Ts>(out, numbers) : void()), ...);
}

// Writes the value as a plain %v does. A text is limited to `most` bytes.
void write_natural(Text& out, const Argument& argument, std::size_t most) {
  const auto text = [&](std::size_t size) {
    return std::string_view(static_cast<const char*>(argument.pointer), size);
  };
  switch (argument.kind) {
    case Kind::kText:
      return out.append(text(std::min<std::size_t>(argument.size, most)));
    case Kind::kSigned:
      return write_shortest(out, static_cast<std::int64_t>(argument.integer));
    case Kind::kUnsigned:
      return write_shortest(out, argument.integer);
    case Kind::kBool:
      return out.append(argument.integer != 0 ? "true" : "false");
    case Kind::kChar:
      if (argument.element > 1) return append_character(out, static_cast<char32_t>(argument.integer));
      return out.append(1, static_cast<char>(argument.integer));
    case Kind::kFloat:
      return write_shortest(out, static_cast<float>(argument.real));
    case Kind::kDouble:
      return write_shortest(out, argument.real);
    case Kind::kLongDouble:
      return write_shortest(out, load<long double>(argument.pointer));
    case Kind::kSigned128:
    case Kind::kUnsigned128:
      return write_integer(out, {.width = {}, .precision = {}, .letter = 'd'},
                           load<WidestInteger>(argument.pointer), argument.size,
                           argument.kind == Kind::kSigned128);
    case Kind::kNumbers:
      return write_numbers(out, argument);
    case Kind::kAddress:
      return write_address(out, argument.integer);
    case Kind::kCode:
      return out.append(error_name(static_cast<Code>(argument.integer)));
    case Kind::kEnumerator: {
      const std::string_view name = enumerator_name(argument);
      return name.empty() ? out.append_integer(argument.size) : out.append(name.substr(0, most));
    }
    case Kind::kNullString:
      return out.append("(null)");
    case Kind::kCopiedCString:
      return out.append(text(argument.size).substr(sizeof(void*), most));
    case Kind::kCString:
      return append_c_string(out, argument, most);
    case Kind::kCustom:
      return write_custom(out, *static_cast<const Custom*>(argument.pointer));
    case Kind::kRedacted:
    case Kind::kError:
      return out.append("<redacted>");
  }
}

// Writes a number if printf defines this conversion for its type, and returns whether it did.
UPSHOT_INTERNAL_NOINLINE bool write_number(Text& out, const Conversion& conversion,
                                           const Argument& argument) {
  const Kind kind = argument.kind;
  if (is_one_of(conversion.letter, "diuxXo")) {
    if (kind == Kind::kSigned || kind == Kind::kChar) {
      const auto value = static_cast<std::int64_t>(argument.integer);
      write_integer(out, conversion, static_cast<WidestInteger>(value), argument.size, true);
    } else if (kind == Kind::kUnsigned || kind == Kind::kBool) {
      write_integer(out, conversion, argument.integer, argument.size, false);
    } else if (kind == Kind::kSigned128 || kind == Kind::kUnsigned128) {
      write_integer(out, conversion, load<WidestInteger>(argument.pointer), argument.size,
                    kind == Kind::kSigned128);
    } else {
      return false;
    }
    return true;
  }
  if (!is_one_of(conversion.letter, "fFeEgGaA")) return false;
  if (kind == Kind::kLongDouble) {
    write_real(out, conversion, load<long double>(argument.pointer));
  } else if (kind == Kind::kFloat || kind == Kind::kDouble) {
    write_real(out, conversion, argument.real);
  } else {
    return false;
  }
  return true;
}

// Writes any text, and any value for whose type printf does not define this conversion.
UPSHOT_INTERNAL_NOINLINE void write_as_text(Text& out, const Conversion& conversion, Argument argument,
                                            std::size_t most) {
  if (conversion.letter == 'c' && (argument.kind == Kind::kSigned || argument.kind == Kind::kUnsigned)) {
    argument.kind = Kind::kChar;
  } else if (is_c_string(argument) && shows_address(argument, conversion.letter)) {
    argument = integer_argument(Kind::kAddress, address_in(argument));
  }
  Text natural(argument.kind == Kind::kCustom || argument.kind == Kind::kNumbers ? most : kWidest);
  write_natural(natural, argument, most);
  write_padded(out, conversion, natural.view());
}

// The value of a width or a precision. A `*` whose argument is not an integer counts as absent.
std::int64_t amount_of(const Amount& amount, const Argument* arguments, std::int64_t absent) {
  if (amount.argument < 0) return amount.value < 0 ? absent : std::min<std::int64_t>(amount.value, kWidest);
  const Argument given = without_name(arguments[amount.argument]);
  if (given.kind == Kind::kSigned)
    return std::clamp(static_cast<std::int64_t>(given.integer), -kWidest, kWidest);
  if (given.kind == Kind::kUnsigned)
    return static_cast<std::int64_t>(std::min<std::uint64_t>(given.integer, kWidest));
  return absent;
}

}  // namespace

void write_numbers(Text& out, const Argument& numbers) {
  out.append("[");
  const Kind kind = element_kind(numbers);
  if (kind == Kind::kSigned) {
    write_each_of_its_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(out, numbers);
  } else if (kind == Kind::kUnsigned) {
    write_each_of_its_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(out, numbers);
  } else if (kind == Kind::kBool) {
    write_each<bool>(out, numbers);
  } else {
    write_each_of_its_size<float, double>(out, numbers);
  }
  out.append("]");
}

Conversion read_conversion(FormatReader& reader, const char*& at, const Argument* arguments) {
  Conversion conversion;
  reader.read(at, conversion);
  const std::int64_t width = amount_of(conversion.width, arguments, 0);
  conversion.left |= width < 0;
  conversion.width.value = static_cast<int>(std::abs(width));
  conversion.precision.value = static_cast<int>(amount_of(conversion.precision, arguments, -1));
  if (const int index = conversion.precision.argument;
      index >= 0 && arguments[index].kind == Kind::kRedacted && arguments[index].size != 0) {
    conversion.precision.value = static_cast<int>(arguments[index].integer);
  }
  return conversion;
}

std::size_t most_bytes(const Conversion& conversion, const Argument& argument) {
  if (is_c_string(argument) && shows_address(argument, conversion.letter)) return 0;
  const bool precise = conversion.letter == 's' && conversion.precision.value >= 0;
  return static_cast<std::size_t>(precise ? conversion.precision.value : kWidest);
}

void write_conversion(Text& out, const Conversion& conversion, Argument argument) {
  if (!is_one_of(conversion.letter, "sv")) argument = without_name(argument);
  const std::size_t most = most_bytes(conversion, argument);
  // Printing straight into `out` saves stack when errors are nested in the fields of typed errors.
  if (argument.kind == Kind::kCustom && conversion.width.value == 0 && most == kWidest) {
    return write_custom(out, *static_cast<const Custom*>(argument.pointer));
  }
  if (!write_number(out, conversion, argument)) write_as_text(out, conversion, argument, most);
}

}  // namespace upshot::internal::v2
