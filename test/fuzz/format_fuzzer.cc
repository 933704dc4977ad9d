// The format reader and printer, with formats that are made at run time.
#include <fuzzer/FuzzedDataProvider.h>

#include <vector>

#include "properties.h"

namespace {

namespace internal = upshot::internal;
using internal::to_argument;

// Any format that passes the check prints the same at once, deferred in an error, and from a detached copy.
void check_any_format(const std::string& format, internal::Arguments arguments) {
  const internal::FormatCheck check = internal::check_format(format.c_str(), arguments.size());
  if (check.fault != internal::FormatFault::kNone) return;
  const std::string text = internal::print(format.c_str(), arguments);
  require(text.size() <= std::size_t{1} << 20);
  // As a factory does it, once its format has been checked.
  const internal::Head head(internal::Role::kMessage, check.partial ? internal::kPartial : 0U,
                            upshot::Code::Aborted);
  const upshot::Status error =
      internal::StatusAccess::adopt(internal::new_error(head, format.c_str(), "", "", arguments, nullptr));
  require(error.message() == text);
  require(error.detached().message() == text);
  require(error.redacted().code() == upshot::Code::Aborted);
}

// Where printf defines the text, it is printf's.
template <class T>
void check_against_printf(FuzzedDataProvider& data, std::string_view flags, std::string_view letters,
                          const char* length, T value) {
  std::string format = "%";
  for (const char flag : flags) format.append(data.ConsumeBool() ? 1 : 0, flag);
  format.append("*.*").append(length) +=
      letters[data.ConsumeIntegralInRange<std::size_t>(0, letters.size() - 1)];
  const int width = data.ConsumeIntegralInRange(-40, 40);
  const int precision = data.ConsumeIntegralInRange(-2, 40);
  char expected[512];
  std::snprintf(expected, sizeof expected, format.c_str(), width, precision, value);
  const std::string text =
      internal::print(format.c_str(), {to_argument(width), to_argument(precision), to_argument(value)});
  if (text != expected) {
    std::fprintf(stderr, "%s with %d, %d: '%s', not '%s'\n", format.c_str(), width, precision, text.c_str(),
                 expected);
  }
  require(text == expected);
}

}  // namespace

void fuzz(std::string_view input) {
  FuzzedDataProvider data(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  const std::string format = data.ConsumeRandomLengthString(64);
  const std::string text = data.ConsumeRandomLengthString(300);
  const auto number = data.ConsumeIntegral<long long>();
  const auto small = data.ConsumeIntegral<std::int8_t>();
  const auto real = std::bit_cast<double>(data.ConsumeIntegral<std::uint64_t>());
  const auto wide = static_cast<long double>(real);
  const __int128_t huge = __int128_t{number} * number * (small < 0 ? -1 : 1);
  const std::vector<int> range = {small, 2};

  check_any_format(format, {});
  check_any_format(format, {to_argument(text.c_str())});
  check_any_format(format, {to_argument(small), to_argument(real)});
  check_any_format(format, {to_argument(number), to_argument(text), to_argument(range)});
  check_any_format(format, {to_argument(small), to_argument(text.c_str()), to_argument(wide),
                            to_argument(huge), to_argument(small < 0), to_argument('c'), to_argument(nullptr),
                            to_argument(upshot::Code{small}), to_argument(&number)});

  check_against_printf(data, "-+ 0", "di", "ll", number);
  check_against_printf(data, "-#0", "xXo", "", static_cast<unsigned>(number));
  check_against_printf(data, "-+ #0", "fFeEgG", "", real);
  check_against_printf(data, "-", "s", "", text.c_str());
}
