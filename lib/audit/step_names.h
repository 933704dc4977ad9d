// The words in which a table and an accepted file speak of a step.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

inline constexpr std::pair<testing::Fate, std::string_view> kWorstFirst[] = {
    {testing::Fate::Damaged, "Damaged"},
    {testing::Fate::Crashed, "Crashed"},
    {testing::Fate::Hung, "Hung"},
    {testing::Fate::Leaked, "Leaked"},
    {testing::Fate::Swallowed, "Swallowed"},
    {testing::Fate::Replaced, "Replaced"},
    {testing::Fate::NotReached, "NotReached"},
    {testing::Fate::Returned, "Returned"},
};

std::string_view name_of(testing::Fate fate);

// Turns "__pread64_chk" into "pread".
std::string plain_call_name(std::string_view name);

// The functions on a path, innermost first, without those of Upshot and the standard library. A function that
// recurses is there once, and one whose name is unknown is "?".
std::vector<std::string> functions_on(const StackTrace& path);

// The names with " < " between them.
std::string chain_of(std::span<const std::string> functions);

// "store.cc:40 in store::put" for a macro, and "fsync of journal" for a file call.
std::string place_of(const testing::Step& step);

// Sets the id of each step. `texts` has the text of each one's StepPlace.
void give_ids(std::span<testing::Step> steps, std::span<const std::string_view> texts);

// Whether someone has to look at the step, or else accept it.
bool is_finding(const testing::Step& step, bool has_check);

}  // namespace upshot::internal::v2
