// Repairing UTF-8, and the escaping in report().
#include <algorithm>

#include "properties.h"

namespace {

upshot::Status with_text_everywhere(const std::string& text) {
  const upshot::PortableError part{
      .message = text, .hint = text, .details = {{text, text, {{text, text}}}}, .debug_lines = {text}};
  return upshot::from_portable(part).context(text).caused_by(upshot::Aborted(text));
}

}  // namespace

void fuzz(std::string_view input) {
  const std::string sent = upshot::to_portable(upshot::Aborted(input), {}).message;
  require(characters_of(sent).has_value());
  require((sent == input) == characters_of(input).has_value());

  // No text can add a line to a report, or put a control character in it.
  const std::optional<std::u32string> report =
      characters_of(with_text_everywhere(std::string(input)).report());
  require(report.has_value());
  require(std::ranges::count(*report, U'\n') == std::ranges::count(with_text_everywhere("x").report(), '\n'));
  require(std::ranges::none_of(*report, [](char32_t c) {
    return (c < 0x20 && c != '\n') || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e);
  }));
}
