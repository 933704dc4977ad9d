// The extension module that pybind11_test.py drives.
#include "upshot/interop/pybind11.h"
// It comes first, to show that it stands alone.

#include <pybind11/stl.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "upshot/interop/system.h"

namespace {

namespace py = pybind11;
using upshot::Code;
using upshot::Result;
using upshot::Status;

struct WrongByteCount {
  int provided;
  int required;
  static constexpr upshot::ErrorSpec spec{.code = Code::InvalidArgument,
                                          .format = "got %d bytes, need %d",
                                          .domain = "acme.com",
                                          .reason = "WRONG_BYTE_COUNT",
                                          .fields = "provided, required"};
};

struct Counter {
  int count = 0;
};

Status make(int code, const std::string& text) {
  return code == 0 ? Status() : Status(static_cast<Code>(code), text);
}

Status rich() {
  return Status(WrongByteCount{3, 64})
      .context("loading")
      .attach(upshot::Request{7, upshot::RequestErrorCode::Network})
      .caused_by(upshot::Unavailable("no disk").caused_by(upshot::Fatal("gone")));
}

Status call(const py::function& callback) {
  try {
    callback();
    return upshot::Ok();
  } catch (const py::error_already_set& error) {
    return upshot::from_python(error);
  }
}

using Step = std::function<Status()>;

// Calls f with the GIL, without it, or on a thread that Python has never seen.
template <class F>
auto call_from(const std::string& where, const F& f) {
  if (where == "here") return f();
  const py::gil_scoped_release released;
  if (where == "released") return f();
  decltype(f()) outcome;
  std::thread([&] { outcome = f(); }).join();
  return outcome;
}

struct Sink {
  virtual ~Sink() = default;
  virtual Status write(int row) = 0;
  virtual Result<int> size() { return 7; }
  virtual std::pair<int, int> shape() = 0;
  virtual void close() {}
};

struct PythonSink : Sink {
  Status write(int row) override { PYBIND11_OVERRIDE_PURE(Status, Sink, write, row); }
  Result<int> size() override { PYBIND11_OVERRIDE(PYBIND11_TYPE(Result<int, Status>), Sink, size); }
  std::pair<int, int> shape() override {
    PYBIND11_OVERRIDE_PURE(PYBIND11_TYPE(std::pair<int, int>), Sink, shape);
  }
  void close() override { PYBIND11_OVERRIDE(void, Sink, close); }
};

// It is destroyed after the interpreter has ended.
struct Survivor {
  Step step;
  Status error;

  ~Survivor() {
    if (step) std::printf("%s\n%s\n", Status(error).to_string().c_str(), step().to_string().c_str());
  }
} survivor;

// A thread that repeats a step until it fails. The destructor waits for that, and prints the error.
class Worker {
 public:
  explicit Worker(const Step& step)
      : thread_([this, step] {
          while (error_.ok()) error_ = step();
        }) {}

  ~Worker() {
    const py::gil_scoped_release released;
    thread_.join();
    std::puts(error_.to_string().c_str());
  }

 private:
  Status error_;
  std::thread thread_;
};

// The caller keeps the sink alive.
Step write_to(Sink& sink) {
  return [&sink] { return sink.write(3); };
}

void detach(const Step& step) {
  std::thread([step] { step().ignore(); }).detach();
}

void bind_workers(py::module_& m) {
  py::class_<Worker>(m, "Worker", py::module_local())
      .def(py::init<Step>())
      .def(py::init([](Sink& sink) { return std::make_unique<Worker>(write_to(sink)); }),
           py::keep_alive<1, 2>());
  m.def("detach", &detach);
  m.def("detach", [](Sink& sink) { detach(write_to(sink)); });
  m.def("write_at_exit", [](py::handle sink) { survivor.step = write_to(sink.inc_ref().cast<Sink&>()); });
}

void bind_calls(py::module_& m) {
  m.def("step",
        [](const std::string& where, const Step& step) { return call_from(where, step).to_string(); });
  m.def("apply", [](const std::string& where, const std::function<Result<int>(int)>& f) {
    return upshot::format("%v", call_from(where, [&] { return f(20); }));
  });
  m.def("count_of",
        [](const std::function<Result<Counter>()>& f) -> Result<int> { return UPSHOT_TRY(f()).count; });
  m.def("give_unbound", [](const std::function<Status(WrongByteCount)>& f) { return f({1, 2}).to_string(); });
  m.def("is_set", [](const Step& step) { return step != nullptr; });
  m.def("make_step", []() -> Step { return rich; });
  m.def("cast", [](const py::object& value) { return value.cast<Result<int>>(); });

  py::class_<Sink, PythonSink>(m, "Sink", py::module_local()).def(py::init());
  m.def("write", [](const std::string& where, Sink& sink) {
    return call_from(where, [&] { return sink.write(3); }).to_string();
  });
  m.def("size", [](const std::string& where, Sink& sink) {
    return upshot::format("%v", call_from(where, [&] { return sink.size(); }));
  });
  m.def("close", [](Sink& sink) { return sink.close(), sink.shape(); });
}

template <class Signature>
py::object hints() {
  return py::cpp_function(static_cast<Signature*>(nullptr), py::name("f")).attr("__doc__");
}

// Each pair has the hints of a signature with Upshot's types, and those of the same one without.
std::vector<std::pair<py::object, py::object>> pairs_of_hints() {
  using std::function;
  using Rows = std::vector<double>;
  return {
      {hints<Status(Result<Rows>)>(), hints<void(Rows)>()},
      {hints<Result<Rows, WrongByteCount>(Step)>(), hints<Rows(function<void()>)>()},
      {hints<Step(function<Result<Rows>(int)>)>(), hints<function<void()>(function<Rows(int)>)>()},
      {hints<function<Result<int>(Rows)>(function<Result<Counter&>(function<Result<void>(int)>)>)>(),
       hints<function<int(Rows)>(function<Counter&(function<void(int)>)>)>()},
      {hints<void(function<void(Result<int>)>)>(), hints<void(function<void(int)>)>()},
  };
}

void bind_originals(py::module_& m) {
  m.def("on_thread", [](const Step& step) { return call_from("thread", step); });
  m.def("as_cause",
        [](const Step& step) { return upshot::Aborted("gave up").caused_by(step().context("first")); });
  m.def("join", [](const Step& a, const Step& b) { return upshot::join(a(), b()); });
  m.def("member", [](const Step& step, std::size_t index) { return step().errors().at(index); });
  m.def("members", [](const Step& step) { return step().errors().size(); });
  m.def("code", [](const Step& step) { return std::string(upshot::error_name(step().code())); });
  m.def("detached", [](const Step& step) { return step().detached(); });
  m.def("redacted", [](const Step& step) { return step().redacted(); });
  m.def("same", [](const Step& a, const Step& b) { return a() == b(); });
  m.def("store", [](const Step& step) { survivor.error = step(); });
  m.def("clear_on_thread", [] { std::thread([] { survivor.error = Status(); }).join(); });
  m.def("call_at_exit", [](const Step& step) { survivor.step = step; });

  m.def("errno", [](int number) { return upshot::from_errno(number, "opening"); });
  m.def("numbered", [](int code, int number, int category) {
    return make(code, "x").attach(
        upshot::SystemError{number, static_cast<upshot::SystemError::Category>(category)});
  });
  m.def("number", [](const Step& step) {
    return step().as<upshot::SystemError>().value_or(upshot::SystemError{}).value;
  });
}

}  // namespace

#ifdef Py_GIL_DISABLED
PYBIND11_MODULE(errors, m, py::mod_gil_not_used()) {
#else
PYBIND11_MODULE(errors, m) {
#endif
  m.def("register", &upshot::register_python_errors);
  // Some tests need a library in which the adapter has not been used yet.
  if (!py::hasattr(py::module_::import("sys"), "skip_registering")) {
    upshot::register_python_errors(m);
    upshot::register_python_errors(m.def_submodule("inner"));
  }
  py::class_<Counter>(m, "Counter", py::module_local())
      .def(py::init())
      .def_readwrite("count", &Counter::count);
  bind_calls(m);
  bind_originals(m);
  bind_workers(m);

  m.def("pairs_of_hints", &pairs_of_hints);
  m.def("status", &make);
  m.def("result", [](int code, const std::string& text) -> Result<std::string> {
    UPSHOT_RETURN_IF_ERROR(make(code, text));
    return text;
  });
  m.def(
      "throw", [](int code, const std::string& text) { upshot::throw_if_error(make(code, text)); },
      py::call_guard<py::gil_scoped_release>());
  m.def("throw_foreign", [] { throw std::out_of_range("not ours"); });
  m.def("closed", [](bool fail) -> Result<void, WrongByteCount> {
    if (fail) return WrongByteCount{1, 2};
    return upshot::Ok();
  });
  m.def("move_only", [] { return Result<std::unique_ptr<Counter>>(std::make_unique<Counter>(Counter{5})); });
  m.def(
      "reference",
      []() -> Result<Counter&> {
        static Counter counter;
        return counter;
      },
      py::return_value_policy::reference);

  m.def("rich", &rich);
  m.def("joined", [] { return upshot::join(upshot::NotFound("x"), WrongByteCount{1, 2}); });
  m.def("deep", [] {
    Status error;
    for (int i = 0; i < 5000; ++i) error = upshot::Aborted("%d", i).caused_by(error);
    return error;
  });

  m.def("relay", [](const py::function& callback) { return call(callback).context("in a callback"); });
  m.def("raises_rich", [](const py::function& callback) { return call(callback) == rich(); });
  m.def("report", [](const py::function& callback) { return call(callback).report(); });
  // The error is read and destroyed on a thread that cannot get the GIL.
  m.def("describe", [](const py::function& callback) {
    std::string text;
    std::thread([&text, error = call(callback)] { text = error.to_string(); }).join();
    return text;
  });
}
