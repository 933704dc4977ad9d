// code_from_name, against a table of every spelling.
#include <cctype>
#include <map>

#include "properties.h"

namespace {

using upshot::Code;

std::map<std::string, Code> all_spellings() {
  std::map<std::string, Code> names = {{"Unknown", Code::Unknown},
                                       {"Legacy", Code::Unknown},
                                       {"DeadlineExceeded", Code::ExecutionTimeout},
                                       {"FailedPrecondition", Code::PreconditionNotMet}};
  for (int number = 1; number < 20; ++number) {
    const std::string_view name = upshot::error_name(static_cast<Code>(number));
    if (name != "Error") names.emplace(name.substr(0, name.rfind("Error")), static_cast<Code>(number));
  }
  std::map<std::string, Code> spellings = {{"Ok", Code::Ok}, {"OK", Code::Ok}, {"Error", Code::Unknown}};
  for (const auto& [name, code] : names) {
    std::string snake;
    for (const char c : name) {
      if (std::isupper(c) != 0 && !snake.empty()) snake += '_';
      snake += static_cast<char>(std::toupper(c));
    }
    spellings.insert({{name, code}, {name + "Error", code}, {snake, code}});
  }
  return spellings;
}

}  // namespace

void fuzz(std::string_view input) {
  static const std::map<std::string, Code> kSpellings = all_spellings();
  const auto found = kSpellings.find(std::string(input));
  require(upshot::code_from_name(input) ==
          (found != kSpellings.end() ? std::optional(found->second) : std::nullopt));
}
