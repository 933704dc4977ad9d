// The Python exception classes of one extension module, and what their instances carry.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "upshot/interop/portable.h"

// Each extension module has its own copy of all this, or one module would raise another's classes.
#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

namespace py = pybind11;

// Pickles depend on the names of these three attributes. kBytes holds the whole error as bytes, and kReport
// an object whose str() is the error's report. Both are None if Python code made the exception. kSubclassWith
// is a class method that calls subclass_with().
inline constexpr char kBytes[] = "_upshot_bytes";
inline constexpr char kReport[] = "_upshot_report";
inline constexpr char kSubclassWith[] = "_upshot_subclass_with";

// An "original" is a Python exception from which an error was made. This attribute repeats an exception's
// __cause__ if that is an original or leads to one. It is set on the report object, so that pickles leave it
// out.
inline constexpr char kWayToOriginal[] = "way_to_original";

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

// The exception classes are a list indexed by code, with Error in the place of Ok. pybind11 keeps the slot
// for the list, and forgets it when an embedded interpreter ends. The slot is atomic, because threads may
// import two modules of one shared library at once.
inline std::atomic<PyObject*>& classes_slot() {
  static char anchor;
  return py::get_or_create_shared_data<std::atomic<PyObject*>>(
      upshot::format("upshot classes %d", reinterpret_cast<std::uintptr_t>(&anchor)));
}
inline py::handle classes() { return classes_slot().load(); }

// Makes these the classes, for as long as the interpreter lasts, unless another thread was first.
inline void offer_classes(py::list made) {
  PyObject* none_yet = nullptr;
  if (classes_slot().compare_exchange_strong(none_yet, made.ptr())) made.release();
}

inline std::optional<PortableError> portable_in(py::handle exception) {
  const py::object bytes = py::getattr(exception, kBytes, py::none());
  return py::isinstance<py::bytes>(bytes) ? from_bytes(bytes.cast<std::string>()) : std::nullopt;
}

inline py::object new_class(py::handle metaclass, const py::object& name, const py::tuple& bases,
                            const py::object& module_name) {
  return metaclass(name, bases, py::dict(py::arg("__module__") = module_name));
}

// The class that derives from both `of_code`, a code's class, and `os_error`, which is OSError or a builtin
// subclass of it. There are some 300 such pairs, so each is made when it is first needed. The result has the
// same name as `of_code`.
inline py::object subclass_with(const py::type& of_code, const py::type& os_error) {
  const py::dict subclasses = of_code.attr("_upshot_subclasses");
  const py::tuple bases = py::make_tuple(of_code, os_error);
  if (subclasses.contains(bases)) return subclasses[bases];
  const py::object made = new_class(of_code.attr("_upshot_metaclass"), of_code.attr("__name__"), bases,
                                    of_code.attr("__module__"));
  // OSError's __str__ would show the errno in place of the message.
  made.attr("__str__") = py::handle(PyExc_BaseException).attr("__str__");
  return subclasses.attr("setdefault")(bases, made);
}

// Pickle finds a class by its name. That fails for the classes of subclass_with(), which share their names
// and do not exist yet in a fresh process. So they get a metaclass that makes pickle write a call of
// subclass_with() instead.
inline void allow_subclasses_with_errno(const py::object& base) {
  const py::handle type(reinterpret_cast<PyObject*>(&PyType_Type));
  const py::object metaclass =
      new_class(type, py::str("ErrorWithErrnoType"), py::make_tuple(type), base.attr("__module__"));
  const py::cpp_function reduce([](const py::type& made) -> py::object {
    const py::tuple bases = made.attr("__bases__");
    // A subclass that a user defined is pickled by its name.
    if (!made.attr("_upshot_subclasses").contains(bases)) return made.attr("__qualname__");
    return py::make_tuple(
        py::module_::import("operator").attr("methodcaller")(kSubclassWith, bases[1].attr("__name__")),
        py::make_tuple(bases[0]));
  });
  py::module_::import("copyreg").attr("pickle")(metaclass, reduce);
  base.attr("_upshot_metaclass") = metaclass;
  base.attr("_upshot_subclasses") = py::dict();
  // The method takes the name of the OSError class, since pickle protocols before 3 write any subclass of
  // OSError as OSError.
  const py::cpp_function by_name([](const py::type& of_code, const py::str& name) {
    return subclass_with(of_code, py::module_::import("builtins").attr(name));
  });
  base.attr(kSubclassWith) = checked(PyClassMethod_New(by_name.ptr()));
}

inline py::list make_classes(const py::module_& module) {
  const auto make = [&](std::string_view name, Code code, py::handle bases) {
    const std::string full_name = upshot::format("%s.%s", module.attr("__name__").cast<std::string>(), name);
    py::object made = checked(PyErr_NewException(full_name.c_str(), bases.ptr(), nullptr));
    made.attr("code") = static_cast<int>(code);
    return made;
  };
  const py::object base = make("Error", Code::Unknown, PyExc_Exception);
  for (const char* name : {kBytes, kReport, "request_id", "error_code"}) base.attr(name) = py::none();
  base.attr("details") = py::tuple();
  allow_subclasses_with_errno(base);

  py::list all;
  all.append(base);
  for (int number = 1; number < kCodeCount; ++number) {
    const auto code = static_cast<Code>(number);
    const std::string_view name = code == Code::Unknown ? "UnknownError" : error_name(code);
    all.append(make(name, code, py::make_tuple(base, builtin_for(code))));
  }
  return all;
}

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
