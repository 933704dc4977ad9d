// The Python exception classes of one extension module, and the making of their instances.
#pragma once
#pragma push_macro("Status")
#undef Status

#include <pybind11/pybind11.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"
#include "upshot/request.h"

// Each extension module has its own copy of all this, or one would raise another's classes.
#pragma GCC visibility push(hidden)

namespace upshot::internal::v1::python {

namespace py = pybind11;

// The attribute with the whole error as bytes, which is None if Python code made the exception. Pickles
// depend on the name.
inline constexpr char kBytes[] = "_upshot_bytes";

inline py::handle builtin_for(Code code) {
  switch (code) {
    case Code::InvalidArgument:
      return PyExc_ValueError;
    case Code::NotFound:
      return PyExc_LookupError;
    case Code::OutOfRange:
      return PyExc_IndexError;
    case Code::InvalidType:
      return PyExc_TypeError;
    case Code::ResourceExhausted:
      return PyExc_MemoryError;
    case Code::Unimplemented:
      return PyExc_NotImplementedError;
    case Code::External:
      return PyExc_OSError;
    case Code::Fatal:
      return PyExc_SystemError;
    default:
      return PyExc_RuntimeError;
  }
}

inline py::object checked(PyObject* created) {
  if (created == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(created);
}

inline py::object to_str(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

// The classes are a list, by code, with Error in the place of Ok. pybind11 keeps it under this key, and
// forgets it when an embedded interpreter ends.
inline std::string classes_key() {
  static char anchor;
  return upshot::format("upshot classes %p", static_cast<void*>(&anchor));
}
inline py::handle classes() { return static_cast<PyObject*>(py::get_shared_data(classes_key())); }

inline std::optional<PortableError> portable_in(py::handle exception) {
  const py::object bytes = py::getattr(exception, kBytes, py::none());
  return py::isinstance<py::bytes>(bytes) ? from_bytes(bytes.cast<std::string>()) : std::nullopt;
}

inline void add_details(const PortableError& error, py::list& details) {
  for (const PortableDetail& detail : error.details) {
    const py::dict fields;
    for (const auto& [name, value] : detail.fields) fields[to_str(name)] = to_str(value);
    details.append(py::dict(py::arg("domain") = to_str(detail.domain),
                            py::arg("reason") = to_str(detail.reason), py::arg("fields") = fields));
  }
  for (const PortableError& member : error.joined) add_details(member, details);
}

inline py::object make_exception(const Status& status);

// A PortableError limits the depth of this recursion.
inline void set_cause(py::handle exception, const PortableError& error) {
  if (!error.cause.empty()) exception.attr("__cause__") = make_exception(from_portable(error.cause[0]));
}

inline py::object make_exception(const Status& status) {
  const PortableError error = to_portable(status);
  py::object exception = classes()[py::int_(static_cast<int>(status.code()))](to_str(status.message()));
  exception.attr(kBytes) = py::bytes(to_bytes(error));
  py::list details;
  add_details(error, details);
  exception.attr("details") = details;
  if (const std::optional<Request> request = detail_of_whole<Request>(status)) {
    if (request->id != kUnknownRequestId) exception.attr("request_id") = request->id;
    exception.attr("error_code") = static_cast<std::uint32_t>(request->error_code);
  }
  set_cause(exception, error);
  return exception;
}

// Python pickles the attributes of an exception, but not its cause.
inline void unpickle(py::handle exception, const py::dict& attributes) {
  exception.attr("__dict__").attr("update")(attributes);
  if (const std::optional<PortableError> error = portable_in(exception)) set_cause(exception, *error);
}

inline py::list make_classes(const py::module_& module) {
  const auto make = [&](std::string_view name, Code code, py::handle bases) {
    const std::string full_name = upshot::format("%s.%s", module.attr("__name__").cast<std::string>(), name);
    py::object made = checked(PyErr_NewException(full_name.c_str(), bases.ptr(), nullptr));
    made.attr("code") = static_cast<int>(code);
    return made;
  };
  const py::object base = make("Error", Code::Unknown, PyExc_Exception);
  for (const char* name : {kBytes, "request_id", "error_code"}) base.attr(name) = py::none();
  base.attr("details") = py::tuple();
  // It has no py::name, since pybind11 takes a function of this name for a constructor.
  base.attr("__setstate__") = py::cpp_function(unpickle, py::is_method(base));

  py::list all;
  all.append(base);
  for (int number = 1; number < kCodeCount; ++number) {
    const auto code = static_cast<Code>(number);
    const std::string_view name = code == Code::Unknown ? "UnknownError" : error_name(code);
    all.append(make(name, code, py::make_tuple(base, builtin_for(code))));
  }
  return all;
}

}  // namespace upshot::internal::v1::python

#pragma GCC visibility pop
#pragma pop_macro("Status")
