// The extension module that pybind11_test.py drives.
#include "upshot/interop/pybind11.h"
// It comes first, to show that it stands alone.

#include <memory>
#include <stdexcept>
#include <thread>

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

}  // namespace

PYBIND11_MODULE(errors, m) {
  upshot::register_python_errors(m);
  upshot::register_python_errors(m.def_submodule("inner"));
  py::class_<Counter>(m, "Counter", py::module_local()).def_readwrite("count", &Counter::count);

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
