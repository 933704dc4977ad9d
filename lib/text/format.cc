#include "text/format.h"

#include <algorithm>
#include <cstring>
#include <locale>
#include <ostream>
#include <streambuf>
#include <vector>

#include "text/conversion.h"
#include "text/enumerator.h"
#include "text/printf_numbers.h"
#include "text/unicode.h"

namespace upshot::internal::v2 {
namespace {

template <class F>
void for_each_conversion(const char* format, const Argument* arguments, F f) {
  FormatReader reader;
  for (const char* at = std::strchr(format, '%'); at != nullptr; at = std::strchr(at, '%')) {
    if (*++at == '%') {
      ++at;
    } else {
      f(read_conversion(reader, at, arguments));
    }
  }
}

// A fast path, since nearly every conversion is a bare %s, %d or %zu. Returns false, and writes nothing, for
// a conversion or an argument that it does not handle.
UPSHOT_INTERNAL_INLINE bool write_plain(Text& out, char letter, const Argument* next) {
  if (letter != 's' && letter != 'd' && letter != 'v' && letter != 'u') return false;
  const Argument& argument = *next;
  if (argument.kind == Kind::kText) {
    out.append({static_cast<const char*>(argument.pointer), argument.size});
  } else if (argument.kind == Kind::kSigned) {
    out.append_integer(static_cast<std::int64_t>(argument.integer));
  } else if (argument.kind == Kind::kUnsigned) {
    out.append_integer(argument.integer);
  } else if (argument.kind == Kind::kNumbers) {
    write_numbers(out, argument);
  } else if (argument.kind == Kind::kEnumerator && letter != 'd' && letter != 'u') {
    const std::string_view name = enumerator_name(argument);
    out.append(name);
    return !name.empty();
  } else if (argument.kind == Kind::kCString && letter == 's' && argument.element <= 1) {
    append_c_string(out, argument, most_bytes({.width = {}, .precision = {}, .letter = 's'}, argument));
  } else {
    return false;
  }
  return true;
}

// A fast path for %f, %e and %g, with no precision or one of a single digit. Returns a pointer to the
// conversion's letter, or null if it wrote nothing.
UPSHOT_INTERNAL_NOINLINE const char* write_plain_real(Text& out, const char* letter, const Argument* next) {
  int precision = 6;
  if (*letter == '.' && letter[1] >= '0' && letter[1] <= '9') {
    precision = letter[1] - '0';
    letter += 2;
  }
  if (*letter != 'f' && *letter != 'g' && *letter != 'e') return nullptr;
  if (next->kind != Kind::kDouble && next->kind != Kind::kFloat) return nullptr;
  write_bare_real(out, *letter, precision, next->real);
  return letter;
}

// Writes the rest of a format, with any conversions. The first `used` arguments have been written already.
UPSHOT_INTERNAL_NOINLINE void write_general(Text& out, const char* format, const Argument* arguments,
                                            int used) {
  FormatReader reader(used);
  while (const char* at = std::strchr(format, '%')) {
    out.append(std::string_view(format, static_cast<std::size_t>(at - format)));
    if (*++at == '%') {
      out.append(1, *at++);
    } else {
      const Conversion conversion = read_conversion(reader, at, arguments);
      const Argument* const argument = arguments + conversion.argument;
      const bool bare = conversion.width.value == 0 && conversion.precision.value < 0 && !conversion.plus &&
                        !conversion.space;
      if (!bare || !write_plain(out, conversion.letter, argument))
        write_conversion(out, conversion, *argument);
    }
    format = at;
  }
  out.append(format);
}

class TextStreamBuffer final : public std::streambuf {
 public:
  explicit TextStreamBuffer(Text& out) : out_(out) {}

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    out_.append(std::string_view(text, static_cast<std::size_t>(size)));
    return out_.full() ? 0 : size;
  }
  int_type overflow(int_type c) override {
    if (c != traits_type::eof()) out_.append(1, traits_type::to_char_type(c));
    return out_.full() ? traits_type::eof() : traits_type::not_eof(c);
  }

  Text& out_;
};

}  // namespace

void write_format(Text& out, const char* format, const Argument* arguments) {
  for (const Argument* next = arguments; *format != 0; ++next) {
    const char* const at = std::strchr(format, '%');
    if (at == nullptr) return out.append(format);
    out.append(std::string_view(format, static_cast<std::size_t>(at - format)));
    for (format = at + 1; !write_plain(out, *format, next); ++format) {
      if (*format == 'l' || *format == 'z') continue;
      format = write_plain_real(out, format, next);
      if (format != nullptr) break;
      return write_general(out, at, arguments, static_cast<int>(next - arguments));
    }
    ++format;
  }
}

std::size_t bytes_printed(const char* format, const Argument* arguments, std::size_t index) noexcept {
  std::size_t most = 0;
  for_each_conversion(format, arguments, [&](const Conversion& conversion) {
    if (static_cast<std::size_t>(conversion.argument) == index) {
      most = std::max(most, most_bytes(conversion, arguments[index]));
    }
  });
  return most;
}

void redact(const char* format, std::span<Argument> arguments) {
  const std::vector<Argument> given(arguments.begin(), arguments.end());
  for (Argument& argument : arguments) {
    if (!argument.safe) argument = integer_argument(Kind::kRedacted, 0);
  }
  // A `*` precision that limits a safe argument must keep its value, or the redacted copy would show more
  // than the original.
  for_each_conversion(format, given.data(), [&](const Conversion& conversion) {
    const Amount& precision = conversion.precision;
    if (precision.argument < 0 || precision.value < 0) return;
    Argument& limit = arguments[static_cast<std::size_t>(precision.argument)];
    if (given[static_cast<std::size_t>(conversion.argument)].safe && !limit.safe) {
      limit = integer_argument(Kind::kRedacted, static_cast<std::uint64_t>(precision.value), sizeof(int));
    }
  });
}

bool append(Text& out, std::string_view text) noexcept {
  out.append(text);
  return !out.full();
}

bool append(Text& out, const char* format, Arguments arguments) {
  write_format(out, format, arguments.begin());
  return !out.full();
}

std::ostream& stream_text(std::ostream& out, std::string_view text) { return out << text; }

void append_streamed(Text& out, const void* object, void (*stream)(std::ostream&, const void*)) {
  TextStreamBuffer buffer(out);
  std::ostream output(&buffer);
  output.imbue(std::locale::classic());
  stream(output, object);
}

std::string print(const char* format, Arguments arguments) noexcept {
  Text out;
  write_format(out, format, arguments.begin());
  return out.to_string();
}

}  // namespace upshot::internal::v2
