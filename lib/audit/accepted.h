// The file of steps that someone has judged harmless. Each line has a fate, an id, a path for people to read,
// and perhaps a comment after a #.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "upshot/testing/internal/audit_step.h"

namespace upshot::internal::v2 {

class AcceptedFile {
 public:
  // Reads the file, unless `path` is empty or names none. Whatever the table should say is appended to
  // `notes`.
  AcceptedFile(const char* path, std::string& notes);

  bool accepts(const testing::Step& step) const;

  void note_lapsed_lines(std::span<const testing::Step> steps) const;

  // Replaces the file's lines by those of the steps that are findings.
  void rewrite(std::span<const testing::Step> steps, bool has_check);

 private:
  struct Line {
    std::string id;
    testing::Fate fate;
    std::string text;     // All that comes before the comment.
    std::string comment;  // With its #.
    std::string above;    // The lines of comment that stand right before this one.
  };

  void read(std::string_view text);
  bool write(const std::vector<Line>& lines) const;
  const Line* line_for(const testing::Step& step) const;

  std::filesystem::path path_;
  std::string& notes_;
  std::vector<Line> lines_;
  std::string heading_;  // The comments that belong to no line.
  bool is_unreadable_ = false;
};

}  // namespace upshot::internal::v2
