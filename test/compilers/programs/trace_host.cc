// Takes a stack trace in each way there is, and prints "way|function|file|line|module|offset" for each frame.
#include <upshot/exception.h>

#include <algorithm>
#include <cstdio>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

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

template <class... Ts>
[[gnu::noinline]] std::string long_name(const Ts&... /*arguments*/) {
  const upshot::StackTrace trace = upshot::StackTrace::capture();
  const std::string text = trace.to_string();
  return trace.empty() ? ""
                       : upshot::format("%d: %s", trace.frames()[0].function.size(),
                                        text.substr(0, text.find('\n') + 1));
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

// It is opened only after names were first looked up, and its trace is read by many threads at once.
bool trace_plugin(const char* path) {
#ifdef _WIN32
  auto* const enter = reinterpret_cast<void (*)()>(GetProcAddress(LoadLibraryA(path), "enter_plugin"));
#else
  auto* const enter = reinterpret_cast<void (*)()>(dlsym(dlopen(path, RTLD_NOW), "enter_plugin"));
#endif
  const upshot::StackTrace trace = upshot::catching(enter).stack_trace();
  std::string texts[8];
  std::vector<std::thread> readers;
  for (std::string& text : texts) readers.emplace_back([&trace, &text] { text = trace.to_string(); });
  for (std::thread& reader : readers) reader.join();
  print("plugin", trace);
  return std::count(std::begin(texts), std::end(texts), trace.to_string()) == 8;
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

  if (argc > 1 && !trace_plugin(argv[1])) return 1;
  const std::vector<std::vector<std::string>> table;
  std::fputs(app::long_name(table, table, table).c_str(), stderr);
  std::fputs(app::deep(200).c_str(), stderr);
  return upshot::demangle("_ZN3app5outerEi") == "app::outer(int)" && upshot::demangle("main") == "main" ? 0
                                                                                                        : 1;
}
