// Keeps Python objects alive for C++ values that may be destroyed on any thread, or after the interpreter has
// ended.
//
// Dropping a token only puts it on a list, even on a thread that has the GIL, and its object is released
// later. The reason is that releasing an object runs Python code, which may give up the GIL or call back into
// C++, and whoever destroys a Status may hold a lock.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <memory>

#include "upshot/interop/internal/python_gate.h"
#include "upshot/interop/internal/python_record.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

class Keeper;

struct Token {
  PyObject* object;
  Keeper* keeper;
  Token* next_dropped = nullptr;
};

// Each interpreter has one Keeper, which its modules share. A Keeper is never freed, since tokens may outlive
// the interpreter. Only gate(), main_gate() and drop() work without the GIL.
class Keeper {
 public:
  // The Keeper of the interpreter that this thread is in. The first call starts it.
  static Keeper* current() {
    Keeper* keeper = find();
    if (keeper == nullptr) keeper = start();
    if (Py_IsInitialized() != 0 && PyInterpreterState_Get() == PyInterpreterState_Main()) main_ = keeper;
    return keeper;
  }

  static std::shared_ptr<Token> keep(py::handle object) {
    Keeper* const keeper = current();
    keeper->release_dropped();
    return {new Token{object.inc_ref().ptr(), keeper}, [](Token* token) { token->keeper->drop(token); }};
  }

  // The token's object. The result is null if `token` is null, or belongs to another interpreter.
  static py::handle object_of(const Token* token) {
    return token != nullptr && token->keeper == find() ? token->object : nullptr;
  }

  Gate* gate() { return &gate_; }

  // The gate for a call that has no token to name its interpreter, or null if Python is not running.
  static Gate* main_gate() {
    if (Keeper* const known = main_) {
      const bool was_restarted = known->gate_.has_ended() && Py_IsInitialized() != 0;
      if (!was_restarted) return known->gate();
    }
    if (!python_may_run()) return nullptr;
    // No gate guards this one use of the GIL. register_python_errors() calls current() to make it needless.
    const py::gil_scoped_acquire gil;
    return current()->gate();
  }

 private:
  // The key holds pybind11's ABI name, because modules that were built with different standard libraries must
  // not share a Keeper.
  static constexpr char kKey[] = "upshot keeper 2" PYBIND11_INTERNALS_ID;

  static PyObject* interpreter_dict() { return PyInterpreterState_GetDict(PyInterpreterState_Get()); }

  // The borrowed reference is safe without a GIL too, because the entry is never replaced.
  static Keeper* find() {
    PyObject* const capsule = PyDict_GetItemString(interpreter_dict(), kKey);
    return capsule != nullptr ? static_cast<Keeper*>(PyCapsule_GetPointer(capsule, nullptr)) : nullptr;
  }

  static Keeper* start() {
    auto* const keeper = new Keeper;
    const py::capsule capsule(keeper, [](void* ending) { static_cast<Keeper*>(ending)->end(); });
    // Several threads may get here at once, and all must use the Keeper of the first.
    if (!py::handle(interpreter_dict()).attr("setdefault")(kKey, capsule).is(capsule)) return find();
    if (Py_IsInitialized() == 0) return keeper;  // Nothing can be imported while the interpreter ends.
    keeper->gate_.install();
    // Dropped tokens are also released at each garbage collection, because only the main thread makes pending
    // calls, and it may be waiting for other threads.
    const py::cpp_function on_collection([keeper](const py::args&) { keeper->release_dropped(); });
    py::module_::import("gc").attr("callbacks").attr("append")(on_collection);
    return keeper;
  }

  void end() {
    gate_.end();
    release_dropped();
  }

  void drop(Token* token) noexcept {
    if (gate_.has_ended()) {
      delete token;
      return;
    }
    while (!dropped_.compare_exchange_weak(token->next_dropped, token)) {
    }
    // The pass keeps the interpreter from ending during Py_AddPendingCall.
    const Gate::Pass pass(&gate_);
    if (!pass || Py_IsInitialized() == 0 || call_is_pending_.exchange(true)) return;
    if (Py_AddPendingCall(pending_call, this) != 0) call_is_pending_ = false;
  }

  static int pending_call(void* caller) {
    auto* const keeper = static_cast<Keeper*>(caller);
    keeper->call_is_pending_ = false;
    if (keeper == find()) keeper->release_dropped();  // Python may make the call in another interpreter.
    return 0;
  }

  void release_dropped() {
    for (Token* next = dropped_.exchange(nullptr); next != nullptr;) {
      const std::unique_ptr<Token> token(next);
      next = token->next_dropped;
      Py_DECREF(token->object);
    }
  }

  // The main interpreter's Keeper as this module last saw it, since find() needs the GIL.
  static inline std::atomic<Keeper*> main_ = nullptr;

  Gate gate_;
  std::atomic<Token*> dropped_ = nullptr;
  std::atomic<bool> call_is_pending_ = false;
};

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
