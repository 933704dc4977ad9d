// Calls from C++ into Python that give a Status or a Result: callbacks, and overrides of virtual functions.
#pragma once

#include <pybind11/functional.h>
#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <source_location>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>

#include "upshot/exception.h"
#include "upshot/interop/internal/python_gate.h"
#include "upshot/interop/internal/python_import.h"
#include "upshot/interop/internal/python_keeper.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

template <class T>
concept OpenOutcome = OpenError<T> || (kIsResult<T> && OpenError<typename T::error_type>);

template <OpenOutcome Outcome>
Outcome outcome_of(py::object&& returned) {
  using Value = Kept<Outcome>;
  static_assert(
      std::is_reference_v<Value> || !internal::is_view<Value>(),
      "Python frees what it returns, so it cannot give a view: use a Result of std::string or std::vector");
  const py::object type = py::type::of(returned);
  std::string needed = "None";
  if constexpr (std::is_void_v<Value>) {
    if (returned.is_none()) return Ok();
  } else {
    try {
      return Outcome(std::in_place, py::cast<Value>(std::move(returned)));
    } catch (const py::builtin_exception&) {
      needed = py::type_id<Value>();
    }
  }
  CheckedFormat<2> format("Python returned %s, which does not convert to %s");
  format.where = {};
  return StatusAccess::adopt(internal::make_error(Code::InvalidType, Source::kOutside, format,
                                                  safe(reinterpret_cast<PyTypeObject*>(type.ptr())->tp_name),
                                                  safe(needed)));
}

// Converts the exception that a call into Python threw. Call this inside the catch block, with the GIL.
inline Status current_error(std::source_location origin = std::source_location::current()) {
  try {
    throw;
  } catch (const py::error_already_set& raised) {
    if (raised.matches(PyExc_Exception)) return import_raised(raised, origin);
    // An interrupt or an exit must reach the Python code that called C++. On a thread that has none, throwing
    // it would end the process.
    if (PyEval_GetFrame() != nullptr) throw;
    return import_raised(raised, origin).with_code(Code::Cancelled);
  } catch (...) {
    // pybind11 may leave a TypeError pending when it cannot convert an argument.
    PyErr_Clear();
    return from_exception(std::current_exception(), origin);
  }
}

// The macros below expand for every return type, but call this only for a Status or an open Result.
template <class Return>
Return as_return([[maybe_unused]] const Status& error) {
  if constexpr (OpenOutcome<Return>) {
    return error;
  } else {
    std::terminate();
  }
}

// If the exit gives up on a call that later asks for the GIL, Python 3.14 blocks its thread forever. Older
// versions end the thread by unwinding its stack, where destructors would use Python without the GIL and
// crash the process. This object's destructor blocks the thread before any of those runs.
class BlockIfAbandoned {
 public:
  ~BlockIfAbandoned() {
    while (py::detail::get_thread_state_unchecked() != state_)
      std::this_thread::sleep_for(std::chrono::hours(1));
  }

 private:
  PyThreadState* state_ = PyThreadState_Get();
};

// Calls a function as py::handle's operator() does, but may be abandoned.
struct Call {
  py::handle function;

  template <class... Args>
  py::object operator()(Args&&... args) const {
    const auto arguments = py::detail::collect_arguments<py::return_value_policy::automatic_reference>(
        std::forward<Args>(args)...);
    const BlockIfAbandoned guard;
    return arguments.call(function.ptr());
  }
};

template <class Outcome, class... Args>
struct Callable {
  std::shared_ptr<Token> function;

  Outcome operator()(Args... args) const {
    const Visit visit(function->keeper->gate());
    if (!visit) return Visit::refusal();
    try {
      return python::outcome_of<Outcome>(Call{function->object}(std::forward<Args>(args)...));
    } catch (const std::exception&) {
      return current_error({});
    }
  }
};

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop

namespace PYBIND11_NAMESPACE {
namespace detail {

// This caster replaces the one in pybind11/functional.h, whose std::function would throw what Python raises.
template <class Return, class... Args>
  requires upshot::internal::python::OpenOutcome<Return>
struct type_caster<std::function<Return(Args...)>> {
  // Python sees only the value, so the type hint is that of a function which returns the value itself.
  using PlainCaster = make_caster<std::function<upshot::internal::Kept<Return>(Args...)>>;
  PYBIND11_TYPE_CASTER(std::function<Return(Args...)>, PlainCaster::name);

  bool load(handle source, bool convert) {
    namespace python = upshot::internal::python;
    if (source.is_none()) return convert;
    if (!isinstance<function>(source)) return false;
    value = python::Callable<Return, Args...>{python::Keeper::keep(source)};
    return true;
  }

  template <class Function>
  static handle cast(Function&& given, return_value_policy policy, handle /*parent*/) {
    return given ? cpp_function(std::forward<Function>(given), policy).release() : none().release();
  }
};

// The override macros call this to convert what an override returned.
template <class T>
  requires upshot::internal::python::OpenOutcome<T>
T cast_safe(object&& returned) {
  return upshot::internal::python::outcome_of<T>(std::move(returned));
}

}  // namespace detail
}  // namespace PYBIND11_NAMESPACE

// pybind11 has no hook for what an override raises, so this header redefines the two macros that its other
// override macros expand to. Unless the return type is a Status or an open Result, they do what pybind11's
// own do.
#define UPSHOT_INTERNAL_OVERRIDE(Return, Class, name, ...)                                                \
  if constexpr (::upshot::internal::python::OpenOutcome<Return>) {                                        \
    namespace upshot_python = ::upshot::internal::python;                                                 \
    const upshot_python::Visit upshot_visit(upshot_python::Keeper::main_gate());                          \
    if (!upshot_visit) return upshot_python::as_return<Return>(upshot_python::Visit::refusal());          \
    try {                                                                                                 \
      if (const auto upshot_override = ::pybind11::get_override(static_cast<const Class*>(this), name)) { \
        return ::pybind11::detail::cast_safe<Return>(upshot_python::Call{upshot_override}(__VA_ARGS__));  \
      }                                                                                                   \
    } catch (const ::std::exception&) {                                                                   \
      return upshot_python::as_return<Return>(upshot_python::current_error());                            \
    }                                                                                                     \
  } else {                                                                                                \
    PYBIND11_OVERRIDE_IMPL(PYBIND11_TYPE(Return), PYBIND11_TYPE(Class), name, __VA_ARGS__);               \
  }

#undef PYBIND11_OVERRIDE_NAME
#define PYBIND11_OVERRIDE_NAME(Return, Class, name, function, ...)                           \
  do {                                                                                       \
    UPSHOT_INTERNAL_OVERRIDE(PYBIND11_TYPE(Return), PYBIND11_TYPE(Class), name, __VA_ARGS__) \
    return Class::function(__VA_ARGS__);                                                     \
  } while (false)

#undef PYBIND11_OVERRIDE_PURE_NAME
#define PYBIND11_OVERRIDE_PURE_NAME(Return, Class, name, function, ...)                      \
  do {                                                                                       \
    UPSHOT_INTERNAL_OVERRIDE(PYBIND11_TYPE(Return), PYBIND11_TYPE(Class), name, __VA_ARGS__) \
    const char* const upshot_missing =                                                       \
        "Tried to call pure virtual function \"" PYBIND11_STRINGIFY(Class) "::" name "\"";   \
    if constexpr (::upshot::internal::python::OpenOutcome<Return>) {                         \
      return ::upshot::internal::python::as_return<Return>(                                  \
          ::upshot::Unimplemented("%s", ::upshot::safe(upshot_missing)));                    \
    }                                                                                        \
    ::pybind11::pybind11_fail(upshot_missing);                                               \
  } while (false)
