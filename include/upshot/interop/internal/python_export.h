// From a Status to a Python exception. An "original" is a Python exception from which an error was made, and
// which that error keeps alive.
#pragma once

#include <pybind11/pybind11.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <system_error>
#include <unordered_set>

#include "upshot/interop/internal/python_classes.h"
#include "upshot/interop/internal/python_import.h"
#include "upshot/interop/internal/python_keeper.h"
#include "upshot/request.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

inline void add_details(const PortableError& error, py::list& details) {
  for (const PortableDetail& detail : error.details) {
    const py::dict fields;
    for (const auto& [name, value] : detail.fields) fields[to_str(name)] = to_str(value);
    details.append(py::dict(py::arg("domain") = to_str(detail.domain),
                            py::arg("reason") = to_str(detail.reason), py::arg("fields") = fields));
  }
  for (const PortableError& member : error.joined) add_details(member, details);
}

// The OSError that Python itself makes of the error's errno, or null if it has none.
inline py::object os_error_for(const Status& status) {
  const std::error_code code = error_code_of(status);
  const bool is_system = code.category() == std::system_category();
  if (!is_system && code.category() != std::generic_category()) return {};
  // On Windows the last argument takes the place of the first, and elsewhere it is ignored.
  return py::handle(PyExc_OSError)(code.value(), to_str(code.message()), py::none(),
                                   is_system ? py::object(py::int_(code.value())) : py::none());
}

inline void copy_errno(py::handle from, py::handle to) {
  for (const char* name : {"errno", "strerror"}) to.attr(name) = from.attr(name);
}

// Makes the object whose str() is the report. Naming the frames of a stack is slow, so the text is made only
// if it is read. The Status must be detached, because Python's collector cannot see through it to an
// original, whose traceback often leads back to this exception.
inline py::object make_report(const Status& detached) {
  auto owned = std::make_unique<Status>(detached);
  const py::capsule capsule(owned.get(), [](void* status) { delete static_cast<Status*>(status); });
  static_cast<void>(owned.release());  // NOLINT(bugprone-unused-return-value): the capsule has it now.
  py::object report = classes()[py::int_(0)].attr("_upshot_report_class")();
  report.attr("status") = capsule;
  return report;
}

inline py::object text_of_report(py::handle report) {
  return to_str(py::capsule(report.attr("status")).get_pointer<Status>()->report());
}

// Makes the exception for one error, without its __cause__.
inline py::object export_one(const Status& status, const PortableError& error, const Status& detached) {
  py::object type = classes()[py::int_(static_cast<int>(status.code()))];
  const py::object os_error = os_error_for(status);
  if (os_error) type = subclass_with(type, py::type::of(os_error));
  py::object exception = type(to_str(status.message()));
  if (os_error) copy_errno(os_error, exception);
  exception.attr(kBytes) = py::bytes(to_bytes(error));
  exception.attr(kReport) = make_report(detached);
  py::list details;
  add_details(error, details);
  exception.attr("details") = details;
  if (const std::optional<Request> request = detail_of_whole<Request>(status)) {
    if (request->id != kUnknownRequestId) exception.attr("request_id") = request->id;
    exception.attr("error_code") = static_cast<std::uint32_t>(request->error_code);
  }
  return exception;
}

// The original that is somewhere in the error, or null if there is none. Several give an exception group, or
// the first of them before Python 3.11.
inline py::object originals_in(const Status& status) {
  py::list originals;
  std::unordered_set<PyObject*> seen;
  for_each_token(status, [&](const Token& token) {
    const py::handle original = Keeper::object_of(&token);
    if (original && seen.insert(original.ptr()).second) originals.append(original);
  });
  if (originals.empty()) return {};
#if PY_VERSION_HEX >= 0x030B0000
  if (originals.size() > 1) return py::handle(PyExc_BaseExceptionGroup)("joined in C++", originals);
#endif
  return originals[0];
}

// Sets the exception's __cause__, and returns whether that is an original or leads to one. `status`, `error`
// and `detached` are three forms of the exception's error. The limit on the depth of a PortableError bounds
// this recursion.
inline bool set_cause(py::handle exception, const Status& status, const PortableError& error,
                      const Status& detached) {
  py::object cause;
  if (error.cause.empty() || Keeper::object_of(token_of(status))) {
    cause = originals_in(status);
    if (!cause) return false;
    exception.attr("__cause__") = cause;
  } else {
    const PortableError& older = error.cause[0];
    cause = export_one(from_portable(older), older, detached.cause());
    exception.attr("__cause__") = cause;
    if (!set_cause(cause, status.cause(), older, detached.cause())) return false;
  }
  exception.attr(kReport).attr(kWayToOriginal) = cause;
  return true;
}

inline py::object make_exception(const Status& status) {
  const PortableError error = to_portable(status);
  const Status detached = status.detached();
  py::object exception = export_one(status, error, detached);
  set_cause(exception, status, error, detached);
  return exception;
}

// Python pickles the attributes of an exception, but not its errno or its cause.
inline void unpickle(py::handle exception, const py::dict& attributes) {
  exception.attr("__dict__").attr("update")(attributes);
  const std::optional<PortableError> error = portable_in(exception);
  if (!error) return;
  const Status status = from_portable(*error);
  // An older pickle names the code's own class, and not one from subclass_with(). Its exception gets no
  // errno, which would change how an ExternalError prints.
  if (py::isinstance(py::type::handle_of(exception), exception.attr("_upshot_metaclass"))) {
    if (const py::object os_error = os_error_for(status)) copy_errno(os_error, exception);
  }
  set_cause(exception, status, *error, status);
}

inline py::object report_of(py::handle exception) {
  const py::object report = exception.attr(kReport);
  return report.is_none() ? to_str(Importer({}).import(exception).report()) : py::str(report);
}

inline void add_methods(const py::object& base) {
  // __setstate__ is given no py::name, since pybind11 treats a function of that name as a constructor.
  base.attr("__setstate__") = py::cpp_function(unpickle, py::is_method(base));
  base.attr("report") = py::cpp_function(report_of, py::name("report"), py::is_method(base));

  const py::object report =
      new_class(py::type::handle_of(base), py::str("Report"), py::tuple(), base.attr("__module__"));
  report.attr("__str__") = py::cpp_function(text_of_report, py::is_method(report));
  const auto as_text = [](py::handle self) {
    const py::object text = text_of_report(self);
    return py::make_tuple(py::type::of(text), py::make_tuple(text));
  };
  report.attr("__reduce__") = py::cpp_function(as_text, py::is_method(report));
  base.attr("_upshot_report_class") = report;
}

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
