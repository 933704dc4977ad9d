#include "upshot/stack_trace.h"

#include "record/stack.h"
#include "text/text.h"
#include "trace/function_names.h"
#include "trace/symbolize.h"

namespace upshot {

void capture_stack_traces(bool enabled) noexcept {
  internal::capture_mode = enabled ? internal::Capture::kOn : internal::Capture::kOff;
}

UPSHOT_INTERNAL_NOINLINE void StackTrace::fill() noexcept {
  internal::StackAccess::fill(*this, UPSHOT_INTERNAL_CALLER);
}

std::vector<StackTrace::Frame> StackTrace::frames() const {
  return internal::symbolize({addresses_, size_}, loads_);
}

std::string StackTrace::to_string() const {
  std::string text;
  int number = 0;
  for (const Frame& frame : frames()) {
    const std::string name = frame.function.empty() ? "??" : internal::fitted_name(frame.function);
    const std::string place = !frame.file.empty() ? upshot::format("at %s:%d", frame.file, frame.line)
                              : !frame.module.empty()
                                  ? upshot::format("in %s+%#x", frame.module, frame.offset)
                                  : upshot::format("at %p", frame.address);
    internal::Text line;
    internal::append_escaped(line, upshot::format("#%d %s %s", number++, name, place));
    text.append(line.view()) += '\n';
  }
  if (cut_) text += upshot::format("... [cut at %d frames]\n", kMaxFrames);
  return text;
}

}  // namespace upshot
