#include "audit/step_names.h"

#include <algorithm>
#include <map>

#include "audit/dropped.h"
#include "text/ascii.h"
#include "trace/function_names.h"

namespace upshot::internal::v2 {
namespace {

// The text of a macro's operand comes after other macros have expanded in it. So its numbers and its strings
// may be lines, counters and the names of files, and are left out.
std::string without_literals(std::string_view text) {
  std::string kept;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') is_quoted = !is_quoted;
    if (!is_quoted && !ascii::is_digit(text[i]) && text[i] != ' ') kept += text[i];
    if (text[i] == '\\') ++i;
  }
  return kept;
}

// FNV-1a. Users keep ids in files, so this may never change.
std::uint32_t hash_of_names(std::string_view names) {
  std::uint32_t hash = 0x811c9dc5;
  for (const char c : names) hash = (hash ^ static_cast<unsigned char>(c)) * 0x01000193U;
  return hash;
}

}  // namespace

std::string_view name_of(testing::Fate fate) {
  const auto* const named =
      std::ranges::find(kWorstFirst, fate, &std::pair<testing::Fate, std::string_view>::first);
  return named != std::end(kWorstFirst) ? named->second : "?";
}

std::string plain_call_name(std::string_view name) {
  std::string plain(name);
  for (const std::string_view part : {"__", "_chk", "_2", "_unlocked", "64v", "64"}) {
    if (const std::size_t at = plain.find(part); at != std::string::npos) plain.erase(at, part.size());
  }
  return plain;
}

std::vector<std::string> functions_on(const StackTrace& path) {
  std::vector<std::string> functions;
  for (const StackTrace::Frame& frame : path.frames()) {
    if (is_library_frame(frame)) continue;
    std::string name = function_of(frame);
    if (name == "operator()") continue;  // g++ names an inlined lambda so.
    if (name.empty()) name += '?';
    if (std::ranges::find(functions, name) == functions.end()) functions.push_back(std::move(name));
  }
  return functions;
}

std::string chain_of(std::span<const std::string> functions) {
  std::string chain;
  for (const std::string& function : functions) chain += (chain.empty() ? "" : " < ") + fitted_name(function);
  return chain;
}

std::string place_of(const testing::Step& step) {
  if (!step.call.empty()) return step.file.empty() ? step.call : step.call + " of " + step.file;
  return upshot::format("%s:%d in %s", step.where.file(), step.where.line(),
                        fitted_name(short_name(step.where.function())));
}

// Steps with the same names are numbered, and their ids also say how many they are. So when one is added or
// removed, all of those ids change, and none passes to another step.
void give_ids(std::span<testing::Step> steps, std::span<const std::string_view> texts) {
  std::map<std::uint32_t, std::vector<testing::Step*>> alike;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::string names = steps[i].call.empty() ? without_literals(texts[i]) : steps[i].call;
    for (const std::string& function : functions_on(steps[i].path)) names += '\n' + function;
    alike[hash_of_names(names)].push_back(&steps[i]);
  }
  for (const auto& [hash, group] : alike) {
    for (std::size_t i = 0; i < group.size(); ++i) {
      group[i]->id = upshot::format("%08x", hash);
      if (group.size() > 1) group[i]->id += upshot::format("-%dof%d", i + 1, group.size());
    }
  }
}

bool is_finding(const testing::Step& step, bool has_check) {
  using testing::Fate;
  // A check cannot see that a sync was lost, since the data is still in the system's memory.
  const bool is_vouched_for = has_check && !step.call.empty() && step.call.find("sync") == std::string::npos;
  return step.fate != Fate::Returned && step.fate != Fate::NotReached &&
         !(step.fate == Fate::Swallowed && is_vouched_for);
}

}  // namespace upshot::internal::v2
