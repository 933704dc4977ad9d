// Takes a stack trace in each way there is, and prints "way|function|file|line|module|offset" for each frame.
#include <dlfcn.h>
#include <upshot/exception.h>

#include <cstdio>
#include <thread>

namespace app {

struct Busy {
  static constexpr upshot::ErrorSpec spec{.format = "busy"};
};

// The test finds each line by its comment.
// clang-format off
[[gnu::noinline]] upshot::Result<int> failing(int x) { return upshot::NotFound("%d", x); }  // line: origin
[[gnu::noinline]] upshot::Result<int> typed() { return Busy{}; }  // line: typed
[[gnu::noinline]] upshot::StackTrace capturing() { return upshot::StackTrace::capture(); }  // line: capture
[[gnu::noinline]] upshot::Status adding(const upshot::Status& s) { return s.with_stack_trace(); }  // line: with
[[gnu::noinline]] auto promising(const upshot::Status& s) { return upshot::to_exception(s); }  // line: promise
[[gnu::noinline]] static void enforcing(int x) { UPSHOT_ENFORCE_EQ(x, 0); }  // line: enforce
[[gnu::noinline]] int unwrapping(int x) { return upshot::value_or_throw(failing(x)); }  // line: unwrap
[[gnu::always_inline]] inline void inlined(int x) { upshot::throw_if_error(failing(x)); }  // line: inlined
[[gnu::noinline]] void outer(int x) { inlined(x); }
// clang-format on

[[gnu::noinline]] std::string deep(int depth) {
  return depth == 0 ? upshot::StackTrace::capture().to_string() : deep(depth - 1) + "";
}

}  // namespace app

namespace {

void print(const char* way, const upshot::StackTrace& trace) {
  for (const auto& frame : trace.frames()) {
    std::puts(upshot::format("%s|%s|%s|%d|%s|%#x", way, frame.function, frame.file, frame.line, frame.module,
                             frame.offset)
                  .c_str());
  }
}

}  // namespace

int main(int argc, char** argv) {
  print("unasked", app::failing(argc).error().stack_trace());
  upshot::capture_stack_traces(false);
  print("capture", app::capturing());
  print("with", app::adding(app::failing(argc).error()).stack_trace());
  print("promise", upshot::from_exception(app::promising(app::Busy{})).stack_trace());
  print("enforce", upshot::catching([&] { app::enforcing(argc); }).stack_trace());
  print("unwrap", upshot::catching([&] { return app::unwrapping(argc); }).error().stack_trace());
  print("inlined", upshot::catching([&] { app::outer(argc); }).stack_trace());
  upshot::capture_stack_traces(true);
  print("origin", app::adding(app::failing(argc).error()).stack_trace());
  print("typed", app::typed().error().stack_trace());
  upshot::capture_stack_traces(false);

  // Opened only after names were first looked up, and then read by many threads at once.
  auto* const enter = reinterpret_cast<void (*)()>(dlsym(dlopen(argv[1], RTLD_NOW), "enter_plugin"));
  const upshot::StackTrace trace = upshot::catching(enter).stack_trace();
  std::string texts[8];
  {
    std::vector<std::jthread> readers;
    for (std::string& text : texts) readers.emplace_back([&trace, &text] { text = trace.to_string(); });
  }
  print("plugin", trace);
  for (const std::string& text : texts) {
    if (text != trace.to_string()) return 1;
  }
  std::fputs(app::deep(200).c_str(), stderr);
  return upshot::demangle("_ZN3app5outerEi") == "app::outer(int)" && upshot::demangle("main") == "main" ? 0
                                                                                                        : 1;
}
