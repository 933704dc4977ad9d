// Copies a Python exception as text, so that the Status holds none of the interpreter's objects.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <pybind11/pybind11.h>

#include <algorithm>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "upshot/interop/internal/import.h"
#include "upshot/interop/internal/python_classes.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v1::python {

inline std::string from_str(py::handle object) {
  try {
    return py::str(object).attr("encode")("utf-8", "backslashreplace").cast<std::string>();
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
    return "(printing threw)";
  }
}

// IndexError is tried before its base, LookupError. A SystemError is no reason to stop the process.
inline Code code_for_builtin(py::handle exception) {
  for (const Code code : {Code::InvalidArgument, Code::OutOfRange, Code::NotFound, Code::InvalidType,
                          Code::ResourceExhausted, Code::Unimplemented, Code::External}) {
    if (py::isinstance(exception, builtin_for(code))) return code;
  }
  return py::isinstance(exception, PyExc_SystemError) ? Code::Internal : Code::Unknown;
}

// One exception, without its __cause__.
inline Status import_one(py::handle exception, std::source_location origin) {
  if (const std::optional<PortableError> own = portable_in(exception); own && own->code != Code::Ok) {
    return import_at(*own, origin);
  }
  const std::string text = from_str(exception);
  if (py::hasattr(exception, kBytes)) {
    const py::object number = py::getattr(exception, "code", py::none());
    for (int code = 0; code < kCodeCount; ++code) {
      if (number.equal(py::int_(code))) {
        return StatusAccess::adopt(make_error<>(static_cast<Code>(code), Source::kOutside, {text, origin}));
      }
    }
  }
  CheckedFormat<3> type_and_text("%s%s%s");
  type_and_text.where = origin;
  return StatusAccess::adopt(make_error(code_for_builtin(exception), Source::kOutside, type_and_text,
                                        safe(Py_TYPE(exception.ptr())->tp_name),
                                        safe(text.empty() ? "" : ": "), text));
}

// As lines for report(), innermost first. They hold source paths, so they count as a peer's lines, which are
// sent on only with `debug`.
inline void add_traceback(Status& error, py::object traceback) {
  std::vector<std::string> lines;
  for (; traceback && !traceback.is_none(); traceback = traceback.attr("tb_next")) {
    const py::object code = traceback.attr("tb_frame").attr("f_code");
    lines.push_back(upshot::format("%s:%s in %s", from_str(code.attr("co_filename")),
                                   from_str(traceback.attr("tb_lineno")), from_str(code.attr("co_name"))));
  }
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    error = StatusAccess::adopt(make_note(StatusAccess::take(error), Source::kOutside, *line));
  }
}

inline Status import_chain(const py::error_already_set& raised, std::source_location origin) {
  std::vector<py::object> seen;
  std::vector<Status> errors;
  for (py::object exception = raised.value(); !exception.is_none(); exception = exception.attr("__cause__")) {
    // __cause__ may form a cycle.
    if (std::any_of(seen.begin(), seen.end(), [&](py::handle each) { return each.is(exception); })) break;
    Status& error = errors.emplace_back(import_one(exception, origin));
    add_traceback(error, seen.empty() ? raised.trace() : py::object(exception.attr("__traceback__")));
    seen.push_back(exception);
    if (!error.cause().ok()) break;  // One of Upshot's own has brought its causes along.
  }
  Status chain;
  for (auto error = errors.rbegin(); error != errors.rend(); ++error) chain = error->caused_by(chain);
  return chain;
}

}  // namespace upshot::internal::v1::python

#pragma GCC visibility pop
#pragma pop_macro("Status")
