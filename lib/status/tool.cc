#include <cstdio>
#include <string>

#include "record/stack.h"
#include "upshot/internal/flow/guard.h"

namespace upshot::internal::v2 {

int fail_main(const Status& error) noexcept {
  const std::string words = captures_at_origin() ? error.report() : error.summary();
  std::fflush(stdout);  // Where both streams go to one file, the error then comes last.
  // Control characters are escaped, so the text has no zero byte. It is empty if the message is.
  std::fprintf(stderr, "error: %s%s", words.empty() ? facts(error.code()).name : words.c_str(),
               words.ends_with('\n') ? "" : "\n");
  return 1;
}

}  // namespace upshot::internal::v2
