#include <upshot/upshot.h>

struct Opaque {};

void messages([[maybe_unused]] const std::string& text) {
  upshot::NotFound("%s %d%%", text, 1).context("%2$s", 1, 2, 3).ignore();
#ifdef TOO_FEW  // HERE | too_few_arguments
  upshot::NotFound("%s %d", text).ignore();
#endif
#ifdef NONE_GIVEN  // HERE | too_few_arguments
  upshot::Status().context("100%s").ignore();
#endif
#ifdef TOO_MANY  // HERE | too_many_arguments
  upshot::Status(upshot::Code::Aborted, "none", 1).ignore();
#endif
#ifdef POSITION_PAST_THE_END  // HERE | too_few_arguments
  upshot::NotFound("%2$s", 1).ignore();
#endif
#ifdef MALFORMED  // HERE | malformed_conversion
  static_cast<void>(upshot::format("%I", 1));
#endif
#ifdef LONE_PERCENT  // HERE | malformed_conversion
  upshot::NotFound("100%").ignore();
#endif
#ifdef PERCENT_N  // HERE | percent_n
  upshot::NotFound("%n", 1).ignore();
#endif
#ifdef MIXED  // HERE | mixes_positions
  upshot::NotFound("%1$s %s", 1, 2).ignore();
#endif
#ifdef RUN_TIME_FORMAT  // HERE | must be a literal
  upshot::NotFound(text, 1).ignore();
#endif
#ifdef UNPRINTABLE  // Opaque | cannot be printed
  upshot::NotFound("%s", Opaque{}).ignore();
#endif
}
