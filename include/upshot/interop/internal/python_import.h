// From a Python exception to a Status. All that the Status shows is copied as text, so reading it needs no
// GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <climits>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "upshot/interop/internal/import.h"
#include "upshot/interop/internal/python_classes.h"
#include "upshot/interop/internal/python_keeper.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

inline std::string from_str(py::handle object) {
  try {
    return py::str(object).attr("encode")("utf-8", "backslashreplace").cast<std::string>();
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
    return "(printing threw)";
  }
}

// The errno of a builtin OSError, or 0. Other classes, such as ssl.SSLError, put their own numbers there.
inline int errno_of(py::handle exception) {
  PyTypeObject* const type = Py_TYPE(exception.ptr());
  const bool is_builtin = PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) == 0 &&
                          std::string_view(type->tp_name).find('.') == std::string_view::npos;
  if (!is_builtin || !py::isinstance(exception, PyExc_OSError)) return 0;
  const py::object number = exception.attr("errno");
  int overflow = 0;
  const long value = PyLong_Check(number.ptr()) ? PyLong_AsLongAndOverflow(number.ptr(), &overflow) : 0;
  return value > 0 && value <= INT_MAX ? static_cast<int>(value) : 0;
}

// Each class is tried before its base. SystemError gives Internal and not Fatal, since it is not a reason to
// stop the process.
inline Code code_for_builtin(py::handle exception) {
  if (py::isinstance(exception, PyExc_TimeoutError)) return Code::ExecutionTimeout;
  for (const Code code : {Code::InvalidArgument, Code::OutOfRange, Code::NotFound, Code::InvalidType,
                          Code::ResourceExhausted, Code::Unimplemented, Code::External}) {
    if (py::isinstance(exception, builtin_for(code))) return code;
  }
  return py::isinstance(exception, PyExc_SystemError) ? Code::Internal : Code::Unknown;
}

// Converts an exception that C++ did not raise, without its __cause__ or its members.
inline Status import_text(py::handle exception, std::source_location origin) {
  const std::string text = from_str(exception);
  if (py::hasattr(exception, kBytes)) {
    const py::object number = py::getattr(exception, "code", py::none());
    for (int code = 0; code < kCodeCount; ++code) {
      if (number.equal(py::int_(code))) {
        return StatusAccess::adopt(make_error<>(static_cast<Code>(code), Source::kOutside, {text, origin}));
      }
    }
  }
  const char* const type = Py_TYPE(exception.ptr())->tp_name;
  if (const int number = errno_of(exception); number != 0) return os_error(number, type, text, origin);
  CheckedFormat<3> type_and_text("%s%s%s");
  type_and_text.where = origin;
  return StatusAccess::adopt(make_error(code_for_builtin(exception), Source::kOutside, type_and_text,
                                        safe(type), safe(text.empty() ? "" : ": "), text));
}

inline py::tuple members_of([[maybe_unused]] py::handle exception) {
#if PY_VERSION_HEX >= 0x030B0000
  if (PyErr_GivenExceptionMatches(exception.ptr(), PyExc_BaseExceptionGroup) != 0) {
    // A subclass may hide the attribute.
    return py::handle(PyExc_BaseExceptionGroup).attr("exceptions").attr("__get__")(exception);
  }
#endif
  return py::tuple();
}

// Adds the traceback as lines for report(), innermost first. The lines hold source paths, so they are treated
// like a peer's debug lines, which only Audience::Debug gets.
inline void add_traceback(Status& error, py::handle exception) {
  std::vector<std::string> lines;
  // The traceback of an object grows each time that it is raised, and the newest part comes first.
  for (py::object traceback = exception.attr("__traceback__");
       !traceback.is_none() && std::ssize(lines) < Py_GetRecursionLimit();
       traceback = traceback.attr("tb_next")) {
    const py::object code = traceback.attr("tb_frame").attr("f_code");
    lines.push_back(upshot::format("%s:%s in %s", from_str(code.attr("co_filename")),
                                   from_str(traceback.attr("tb_lineno")), from_str(code.attr("co_name"))));
  }
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    error = StatusAccess::adopt(make_note(StatusAccess::take(error), Source::kOutside, *line));
  }
}

// Converts each exception once, after its members and its cause. The Importer does not recurse, since
// exceptions may be nested to any depth, be shared, or form a cycle.
class Importer {
 public:
  explicit Importer(std::source_location origin) : origin_(origin) {}

  Status import(py::handle outermost) {
    for (pending_.emplace_back(outermost, false); !pending_.empty();) {
      const auto [exception, parts_are_done] = pending_.back();
      pending_.pop_back();
      if (parts_are_done) {
        finish(entries_.at(exception.ptr()));
      } else if (!entries_.contains(exception.ptr())) {
        start(exception);
      }
    }
    return result_for(outermost);
  }

 private:
  struct Entry {
    py::object exception;
    py::tuple members;
    py::object cause;     // Null if there is none to follow.
    py::object original;  // This becomes the __cause__ if the error goes back to Python. It may be null.
    Status alone;         // The error before the members, traceback and cause of this entry are added.
    Status result;        // This is OK until the entry is finished, so a cycle ends here.
  };

  void start(py::handle exception) {
    Entry& entry = entries_[exception.ptr()];
    entry.exception = entry.original = py::reinterpret_borrow<py::object>(exception);
    entry.cause = py::reinterpret_steal<py::object>(PyException_GetCause(exception.ptr()));
    if (entry.cause && !PyExceptionInstance_Check(entry.cause.ptr())) entry.cause = {};
    if (const std::optional<PortableError> own = portable_in(exception); own && own->code != Code::Ok) {
      start_own(entry, *own);
    } else {
      entry.alone = import_text(exception, origin_);
      entry.members = members_of(exception);
    }
    pending_.emplace_back(exception, true);
    if (entry.cause) pending_.emplace_back(entry.cause, false);
    for (const py::handle member : entry.members) pending_.emplace_back(member, false);
  }

  // Starts on an exception that C++ raised. Its bytes already hold its causes, so __cause__ is followed only
  // if the error had none. An exception with a cause does not become an original itself, so that it goes back
  // to Python with the causes that it has.
  void start_own(Entry& entry, const PortableError& own) const {
    entry.alone = import_at(own, origin_);
    const py::object report = py::getattr(entry.exception, kReport, py::none());
    if (entry.cause.is(py::getattr(report, kWayToOriginal, py::none()))) {
      entry.original = std::exchange(entry.cause, {});
    } else if (!own.cause.empty()) {
      entry.original = entry.cause = {};
    } else if (entry.cause) {
      entry.original = {};
    }
  }

  void finish(Entry& entry) const {
    std::vector<Status> members;
    for (const py::handle member : entry.members) members.push_back(result_for(member));
    Status error = upshot::join(members).with_origin(origin_);
    if (error.ok()) {
      error = entry.alone;
    } else {
      add_outside_context(error, entry.alone.message());
    }
    add_traceback(error, entry.exception);
    if (entry.original) add_token(error, Keeper::keep(entry.original));
    entry.result = entry.cause ? error.caused_by(result_for(entry.cause)) : error;
  }

  const Status& result_for(py::handle exception) const { return entries_.at(exception.ptr()).result; }

  std::source_location origin_;
  std::unordered_map<PyObject*, Entry> entries_;
  std::vector<std::pair<py::handle, bool>> pending_;  // The entries keep these alive.
};

inline Status import_raised(const py::error_already_set& raised, std::source_location origin) {
  // Before 3.12, Python gives an exception its traceback only when an except clause catches it.
  if (raised.trace()) PyException_SetTraceback(raised.value().ptr(), raised.trace().ptr());
  return Importer(origin).import(raised.value());
}

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
