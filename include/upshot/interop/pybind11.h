// Errors as Python exceptions, and Python exceptions as errors.
//
//   PYBIND11_MODULE(models, m) {
//     upshot::register_python_errors(m);
//     m.def("load", &load);  // It returns an upshot::Result<Tensor>.
//   }
//
//   try:
//       tensor = models.load("a.npy")
//   except models.NotFoundError as e:  # Or models.Error, or LookupError.
//       print(e, e.code, e.details)
//
// A bound function may return a Status (None for OK) or a Result, or throw an upshot::Exception.
//
// C++ can call Python code through a std::function, a PYBIND11_OVERRIDE or a PYBIND11_OVERRIDE_PURE that
// returns a Status or an open Result. Any thread may make the call, with or without the GIL. The object that
// Python returns is the value, or None for an OK Status, and an exception that it raises is converted as by
// from_python(). A value of the wrong type gives InvalidType, and a missing pure override gives
// Unimplemented. KeyboardInterrupt and SystemExit are rethrown to the thread's Python caller, and give
// Cancelled if it has none. The value may not be a view, such as std::string_view.
//
// When Python exits, it runs atexit's functions, and then waits up to 2 seconds for such calls that are under
// way. From then on, a new call gives PreconditionNotMet on any thread but the exiting one.
//
// Include this header in every file that binds such a function or makes such a call.
#pragma once
#pragma push_macro("Status")  // Xlib defines it.
#undef Status

#include <pybind11/pybind11.h>

#include <exception>
#include <optional>
#include <source_location>
#include <type_traits>
#include <utility>

#include "upshot/exception.h"
#include "upshot/interop/internal/python_calls.h"
#include "upshot/interop/internal/python_classes.h"
#include "upshot/interop/internal/python_export.h"
#include "upshot/interop/internal/python_import.h"

#pragma GCC visibility push(hidden)

namespace upshot {

// Adds the class Error to the module, and one subclass for each code. Each is named by error_name(), except
// that Unknown has UnknownError. Each also derives from the builtin that fits: ValueError for
// InvalidArgument, LookupError for NotFound, IndexError for OutOfRange, TypeError for InvalidType,
// MemoryError for ResourceExhausted, NotImplementedError for Unimplemented, OSError for External, SystemError
// for Fatal, and otherwise RuntimeError. An error with an errno is raised as a further subclass, which also
// derives from that errno's OSError, such as FileNotFoundError. An exception `e` has:
//
//   str(e)                      the message
//   e.code                      the number of the Code
//   e.request_id, e.error_code  those of the Request, or None; a join's members must all have the same
//   e.details                   the named details, each a dict of "domain", "reason" and "fields"
//   e.errno, e.strerror         those of an error with an errno; a join's members must all have the same
//   e.report()                  the report of its detached() copy
//   e.__cause__                 the Python exception that the error was made from, or else its cause
//
// The exceptions can be pickled. Further modules in the same shared library get the classes of the first.
inline void register_python_errors(const pybind11::module_& module) {
  namespace python = internal::python;
  python::Keeper::current();  // It must be watching for the exit before any thread calls an override.
  if (!python::classes()) {
    pybind11::list classes = python::make_classes(module);
    python::add_methods(classes[0]);
    // The translator comes first, so that a thread which finds the classes can rely on it.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 chooses the signature.
    pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
      try {
        if (thrown != nullptr) std::rethrow_exception(thrown);
      } catch (const Exception&) {
        if (!python::classes()) throw;
        const pybind11::object exception = python::make_exception(from_exception(thrown, {}));
        PyErr_SetObject(pybind11::type::handle_of(exception).ptr(), exception.ptr());
      }
    });
    python::offer_classes(std::move(classes));
  }
  for (const pybind11::handle each : python::classes()) module.attr(each.attr("__name__")) = each;
}

// Converts a Python exception. An Error of any module gives its Status back. Any other exception gets the
// message "<type>: <text>", and the code that the list above pairs with its builtin class. However,
// TimeoutError gives ExecutionTimeout, Python's SystemError gives Internal, and RuntimeError and all the rest
// give Unknown. A builtin OSError with an errno gets that errno's code and an upshot::SystemError, and an
// ExceptionGroup becomes a join. __cause__ becomes the cause, and report() shows the traceback.
//
// This takes the GIL, or gives PreconditionNotMet where a call into Python would. The Status keeps the
// exception alive, yet never needs the GIL or the interpreter. Python's garbage collector cannot see through
// a Status, so an object that the traceback may lead to should store a detached() copy. Otherwise neither is
// ever freed.
//
// This rethrows a Python exception that does not derive from Exception, such as KeyboardInterrupt or
// SystemExit.
inline Status from_python(const pybind11::error_already_set& error,
                          std::source_location origin = std::source_location::current()) {
  namespace python = internal::python;
  const python::Visit visit(python::Keeper::main_gate());
  if (!visit) return python::Visit::refusal();
  if (!error.matches(PyExc_Exception)) throw error;
  return python::import_raised(error, origin);
}

}  // namespace upshot

#pragma GCC visibility pop

namespace PYBIND11_NAMESPACE {
namespace detail {

template <class Outcome>
  requires upshot::internal::OpenError<Outcome> || upshot::internal::kIsResult<Outcome> ||
           std::is_same_v<Outcome, upshot::Ok>
class type_caster<Outcome> {
  using Value = upshot::internal::Kept<Outcome>;
  using Caster = make_caster<std::conditional_t<std::is_void_v<Value>, void_type, Value>>;

 public:
  static constexpr auto name = Caster::name;

  template <class Given>
  static handle cast(Given&& outcome, [[maybe_unused]] return_value_policy policy,
                     [[maybe_unused]] handle parent) {
    if (upshot::internal::failed(outcome)) upshot::throw_error(upshot::to_status(outcome, {}));
    if constexpr (std::is_void_v<Value>) {
      return none().release();
    } else {
      if (!std::is_lvalue_reference_v<Given>) policy = return_value_policy_override<Value>::policy(policy);
      return Caster::cast(upshot::internal::value_in(std::forward<Given>(outcome)), policy, parent);
    }
  }

  bool load(handle source, bool /*convert*/) {
    static_assert(upshot::internal::python::OpenOutcome<Outcome>,
                  "Python may raise anything, so it can give only a Status or an open Result");
    return loaded_.emplace(upshot::internal::python::outcome_of<Outcome>(reinterpret_borrow<object>(source)))
        .ok();
  }

  template <class>
  using cast_op_type = Outcome;
  operator Outcome() { return *std::move(loaded_); }

 private:
  std::optional<Outcome> loaded_;
};

}  // namespace detail
}  // namespace PYBIND11_NAMESPACE

#pragma pop_macro("Status")
