#include "status/function_names.h"

#include <algorithm>

#include "text/text.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kLongestName = 120;

// Of a piece at the start of `rest` whose brackets enclose nothing that could be left out.
std::size_t size_of_unit(std::string_view rest) {
  constexpr std::string_view kOperator = "operator";
  for (const std::string_view unit : {"(anonymous namespace)", "()", "<>", "->"}) {
    if (rest.starts_with(unit)) return unit.size();
  }
  if (!rest.starts_with(kOperator)) return 1;
  return std::min(rest.find_first_not_of("<=>-", kOperator.size()), rest.size());
}

// With "..." for whatever lies in more than `deepest` brackets.
std::string collapsed(std::string_view name, int deepest) {
  std::string text;
  for (int depth = 0; !name.empty();) {
    const std::string_view unit = name.substr(0, size_of_unit(name));
    name.remove_prefix(unit.size());
    if (unit == ">" || unit == ")") depth = std::max(depth - 1, 0);
    if (depth <= deepest) text += unit;
    if ((unit == "<" || unit == "(") && depth++ == deepest) text += "...";
  }
  return text;
}

}  // namespace

std::string_view short_name(std::string_view signature) {
  constexpr std::string_view kClangAnonymous = "(anonymous namespace)::";
  constexpr std::string_view kGccAnonymous = "{anonymous}::";
  std::size_t begin = 0;
  int depth = 0;
  for (std::size_t i = 0; i < signature.size(); ++i) {
    const std::string_view rest = signature.substr(i);
    if (depth == 0 && (rest.starts_with(kClangAnonymous) || rest.starts_with(kGccAnonymous))) {
      i = signature.find("::", i) + 1;
      begin = i + 1;
    } else if (depth == 0 && rest.starts_with("operator")) {
      return signature.substr(begin, signature.find('(', i + std::string_view("operator(").size()) - begin);
    } else if (rest[0] == '<' || rest[0] == '>') {
      depth += rest[0] == '<' ? 1 : -1;
    } else if (depth == 0 && rest[0] == '(' && i > begin) {
      return signature.substr(begin, i - begin);
    } else if (depth == 0 && (rest[0] == ' ' || rest[0] == '*' || rest[0] == '&')) {
      begin = i + 1;
    }
  }
  return signature;
}

std::string fitted_name(std::string_view name) {
  std::string text(name);
  for (int deepest = 2; deepest >= 0 && text.size() > kLongestName; --deepest)
    text = collapsed(name, deepest);
  return cut_text(text, kLongestName);
}

}  // namespace upshot::internal::v2
