#include "trace/function_names.h"

#include <algorithm>

#include "text/ascii.h"
#include "text/text.h"

namespace upshot::internal::v2 {
namespace {

constexpr std::size_t kLongestName = 120;
constexpr std::string_view kOperator = "operator";

// Returns the size of the first token of `rest`, which is usually one character. A piece such as "()" or
// "operator<<" is one token, because its brackets enclose nothing that could be left out.
std::size_t size_of_token(std::string_view rest) {
  for (const std::string_view unit : {"(anonymous namespace)", "()", "<>", "->"}) {
    if (rest.starts_with(unit)) return unit.size();
  }
  if (!rest.starts_with(kOperator)) return 1;
  return std::min(rest.find_first_not_of("<=>-", kOperator.size()), rest.size());
}

// Replaces whatever is nested in more than `deepest` brackets with "...".
std::string collapsed(std::string_view name, int deepest) {
  std::string text;
  for (int depth = 0; !name.empty();) {
    const std::string_view unit = name.substr(0, size_of_token(name));
    name.remove_prefix(unit.size());
    if (unit == ">" || unit == ")") depth = std::max(depth - 1, 0);
    if (depth <= deepest) text += unit;
    if ((unit == "<" || unit == "(") && depth++ == deepest) text += "...";
  }
  return text;
}

// Returns the size of the bracketed group that starts `rest`, including both brackets. Inside parentheses, <
// and > are ignored, since they may be operators.
std::size_t size_of_group(std::string_view rest) {
  int parentheses = 0;
  int angles = 0;
  std::size_t size = 0;
  do {
    const std::string_view unit = rest.substr(size, size_of_token(rest.substr(size)));
    size += unit.size();
    parentheses += (unit == "(") - (unit == ")");
    if (parentheses == 0) angles += (unit == "<") - (unit == ">");
  } while (size < rest.size() && (parentheses > 0 || angles > 0));
  return size;
}

bool is_in_identifier(char c) { return ascii::is_alphanumeric(c) || c == '_'; }

// Returns the size of the identifier that starts `rest`, with any colons that follow it.
std::size_t size_of_scope(std::string_view rest) {
  std::size_t size = 0;
  while (size < rest.size() && is_in_identifier(rest[size])) ++size;
  while (size < rest.size() && rest[size] == ':') ++size;
  return size;
}

bool starts_with_operator(std::string_view rest) {
  return rest.starts_with(kOperator) && rest.size() > kOperator.size() &&
         !is_in_identifier(rest[kOperator.size()]);
}

}  // namespace

// The name is the first word that a parenthesis follows. The words before it are the return type.
std::string short_name(std::string_view signature) {
  std::string word;
  for (std::string_view rest = signature; !rest.empty();) {
    const bool is_new_scope = word.empty() || word.ends_with("::");
    std::size_t size = 1;
    if (is_in_identifier(rest[0])) {
      if (is_new_scope && starts_with_operator(rest))
        return word += rest.substr(0, rest.find('(', kOperator.size() + 1));
      size = size_of_scope(rest);
      word += rest.substr(0, size);
    } else if (rest.starts_with("(anonymous namespace)::") || rest.starts_with("{anonymous}::")) {
      size = rest.find("::") + 2;
    } else if (rest[0] == '(' && !is_new_scope && word != "decltype" && word != "__attribute__") {
      return word;
    } else if (rest[0] == ' ' || rest[0] == '*' || rest[0] == '&' || rest.starts_with("(*") ||
               rest.starts_with("(&")) {
      word.clear();
    } else {
      if (rest[0] == '(' || rest[0] == '<') size = size_of_group(rest);
      word += rest.substr(0, size);
    }
    rest.remove_prefix(size);
  }
  return std::string(signature);
}

std::string fitted_name(std::string_view name) {
  std::string text(name);
  for (int deepest = 2; deepest >= 0 && text.size() > kLongestName; --deepest)
    text = collapsed(name, deepest);
  if (text.size() > kLongestName) text = cut_text(text, kLongestName);
  return text;
}

}  // namespace upshot::internal::v2
