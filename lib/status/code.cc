#include "upshot/code.h"

#include <ostream>
#include <utility>

#include "text/ascii.h"

namespace upshot {
namespace {

// Whether `name` is `camel`, `camel` + "Error", or `camel` in UPPER_SNAKE_CASE.
bool spells(std::string_view name, std::string_view camel) {
  if (name.starts_with(camel) && (name.size() == camel.size() || name.substr(camel.size()) == "Error"))
    return true;
  for (const char& c : camel) {
    if (&c != camel.data() && internal::ascii::is_upper(c)) {
      if (!name.starts_with('_')) return false;
      name.remove_prefix(1);
    }
    if (!name.starts_with(internal::ascii::to_upper(c))) return false;
    name.remove_prefix(1);
  }
  return name.empty();
}

// The names that the table of codes does not give.
constexpr std::pair<std::string_view, Code> kOtherNames[] = {
    {"Unknown", Code::Unknown},
    {"Legacy", Code::Legacy},
    {"DeadlineExceeded", Code::DeadlineExceeded},
    {"FailedPrecondition", Code::FailedPrecondition},
};

}  // namespace

std::optional<Code> code_from_name(std::string_view name) noexcept {
  if (name == "Ok" || name == "OK") return Code::Ok;
  if (name == error_name(Code::Unknown)) return Code::Unknown;
  for (int number = 1; number < internal::kCodeCount; ++number) {
    std::string_view camel = error_name(static_cast<Code>(number));
    camel.remove_suffix(std::string_view("Error").size());
    if (!camel.empty() && spells(name, camel)) return static_cast<Code>(number);
  }
  for (const auto& [camel, code] : kOtherNames) {
    if (spells(name, camel)) return code;
  }
  return std::nullopt;
}

std::ostream& operator<<(std::ostream& out, Code code) { return out << error_name(code); }

}  // namespace upshot
