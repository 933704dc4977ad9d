#include "audit/accepted.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "audit/step_names.h"
#include "text/ascii.h"
#include "text/text.h"

namespace upshot::internal::v2 {
namespace {

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = ascii::trimmed(text.substr(word.size()));
  return word;
}

bool is_step_id(std::string_view word) {
  return word.size() >= 8 && word.find_first_not_of("0123456789abcdef") >= 8 &&
         (word.size() == 8 || word[8] == '-');
}

// The line has no file names or line numbers, so that it changes only when the id does.
std::string text_for(const testing::Step& step) {
  const std::string call = step.call.empty() ? "" : step.call + " in ";
  Text line(SIZE_MAX);
  append_escaped(
      line, upshot::format("%s %s %s%s%s", name_of(step.fate), step.id, call,
                           chain_of(functions_on(step.path)), step.is_last_time ? ", the last time" : ""));
  std::string text(line.view());
  std::erase(text, '#');
  return text;
}

}  // namespace

AcceptedFile::AcceptedFile(const char* path, std::string& notes) : notes_(notes) {
  if (*path == 0) return;
  std::error_code error;
  path_ = std::filesystem::absolute(path, error);  // A run may change the directory.
  const std::filesystem::file_status kind = std::filesystem::status(path_, error);
  if (kind.type() == std::filesystem::file_type::not_found) return;

  std::ostringstream contents;
  const std::ifstream file(path_, std::ios::binary);
  const bool opened = file.is_open() && !is_directory(kind);
  if (opened) contents << file.rdbuf();
  const std::string text = contents.str();
  is_unreadable_ = !opened || text.find('\0') != std::string::npos;
  if (is_unreadable_) {
    notes_ += upshot::format("%s accepts nothing, since it %s\n", path_,
                             opened ? "is UTF-16 or not text: save it as UTF-8" : "cannot be read");
  } else {
    read(text);
  }
}

void AcceptedFile::read(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string above;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
    line = ascii::trimmed(line);

    const std::size_t comment = std::min(line.find('#'), line.size());
    std::string_view rest = line.substr(0, comment);
    const auto* const fate =
        std::ranges::find(kWorstFirst, take_word(rest), &std::pair<testing::Fate, std::string_view>::second);
    const std::string_view id = take_word(rest);
    if (line.empty()) {
      heading_ += std::exchange(above, "");
    } else if (comment == 0) {
      above += std::string(line) + '\n';
    } else if (fate != std::end(kWorstFirst) && is_step_id(id)) {
      lines_.push_back({std::string(id), fate->first, std::string(ascii::trimmed(line.substr(0, comment))),
                        std::string(line.substr(comment)), std::exchange(above, "")});
    } else {
      notes_ += upshot::format("Line %d of %s does not begin with a fate and an id: %s\n", number,
                               path_.filename(), line);
      heading_ += upshot::format("# %s\n", line);  // So that a rewrite does not lose it.
    }
  }
  heading_ += above;
}

// After a merge a step may have two lines, of which one has a comment.
const AcceptedFile::Line* AcceptedFile::line_for(const testing::Step& step) const {
  const Line* found = nullptr;
  for (const Line& line : lines_) {
    if (line.id == step.id && line.fate == step.fate && (found == nullptr || found->comment.empty()))
      found = &line;
  }
  return found;
}

bool AcceptedFile::accepts(const testing::Step& step) const { return line_for(step) != nullptr; }

void AcceptedFile::note_lapsed_lines(std::span<const testing::Step> steps) const {
  for (const Line& line : lines_) {
    if (std::ranges::none_of(
            steps, [&](const testing::Step& step) { return step.id == line.id && step.fate == line.fate; }))
      notes_ += upshot::format("No longer matches: %s\n", line.text);
  }
}

void AcceptedFile::rewrite(std::span<const testing::Step> steps, bool has_check) {
  if (path_.empty()) notes_ += "Nothing was accepted, since this audit names no accepted file\n";
  if (path_.empty() || is_unreadable_) return;
  std::vector<Line> lines;
  for (const testing::Step& step : steps) {
    if (!is_finding(step, has_check)) continue;
    const Line* const old = line_for(step);
    lines.push_back({step.id, step.fate, text_for(step), old != nullptr ? old->comment : "",
                     old != nullptr ? old->above : ""});
  }
  std::ranges::sort(lines, {}, &Line::text);
  if (write(lines)) {
    lines_ = std::move(lines);
  } else {
    notes_ += upshot::format("Nothing was accepted, since %s cannot be written\n", path_);
  }
}

// The old file stays unless the new one is whole.
bool AcceptedFile::write(const std::vector<Line>& lines) const {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path_, error);
  const std::filesystem::path draft = real.string() + ".new";
  if (error) return false;
  std::ofstream file(draft, std::ios::binary);
  file << heading_ << (heading_.empty() ? "" : "\n");
  for (const Line& line : lines)
    file << line.above << line.text << (line.comment.empty() ? "" : "  ") << line.comment << '\n';
  file.close();
  if (file) std::filesystem::rename(draft, real, error);
  const bool written = file && !error;
  if (!written) std::filesystem::remove(draft, error);
  return written;
}

}  // namespace upshot::internal::v2
