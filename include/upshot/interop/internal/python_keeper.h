// Keeps Python objects alive for C++ values that may be destroyed on any thread, or after the interpreter has
// ended.
//
// Dropping a token only puts it on a list, even on a thread that has the GIL, and its object is released
// later. The reason is that releasing an object runs Python code, which may give up the GIL or call back into
// C++, and whoever destroys a Status may hold a lock.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <mutex>
#include <utility>

#include "upshot/interop/internal/python_record.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

namespace py = pybind11;

class Keeper;

struct Token {
  PyObject* object;
  Keeper* keeper;
  Token* next_dropped = nullptr;
};

// Each interpreter has one Keeper, which its modules share. A Keeper is never freed, since tokens may outlive
// the interpreter. Only has_ended() and drop() work without the GIL.
class Keeper {
 public:
  static std::shared_ptr<Token> keep(py::handle object) {
    Keeper* keeper = find();
    if (keeper == nullptr) keeper = start();
    keeper->release_dropped();
    return {new Token{object.inc_ref().ptr(), keeper}, [](Token* token) { token->keeper->drop(token); }};
  }

  // The token's object. The result is null if `token` is null, or belongs to another interpreter.
  static py::handle object_of(const Token* token) {
    return token != nullptr && token->keeper == find() ? token->object : nullptr;
  }

  bool has_ended() {
    const std::lock_guard lock(mutex_);
    return ended_;
  }

 private:
  // The key holds pybind11's ABI name, because modules that were built with different standard libraries must
  // not share a Keeper.
  static constexpr char kKey[] = "upshot keeper 1" PYBIND11_INTERNALS_ID;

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
    // Dropped tokens are also released at each garbage collection, because only the main thread makes pending
    // calls, and it may be waiting for other threads. This is skipped while the interpreter ends, when
    // nothing can be imported.
    if (Py_IsInitialized() != 0) {
      const py::cpp_function on_collection([keeper](const py::args&) { keeper->release_dropped(); });
      py::module_::import("gc").attr("callbacks").attr("append")(on_collection);
    }
    return keeper;
  }

  void end() {
    std::unique_lock lock(mutex_);
    ended_ = true;
    lock.unlock();
    release_dropped();
  }

  // end() takes the same lock, so the interpreter cannot end during Py_AddPendingCall.
  void drop(Token* token) noexcept {
    const std::lock_guard lock(mutex_);
    if (ended_) {
      delete token;
      return;
    }
    token->next_dropped = std::exchange(dropped_, token);
    if (!call_is_pending_ && Py_IsInitialized() != 0) {
      call_is_pending_ = Py_AddPendingCall(pending_call, this) == 0;
    }
  }

  static int pending_call(void* caller) {
    auto* const keeper = static_cast<Keeper*>(caller);
    std::unique_lock lock(keeper->mutex_);
    keeper->call_is_pending_ = false;
    lock.unlock();
    if (keeper == find()) keeper->release_dropped();  // Python may make the call in another interpreter.
    return 0;
  }

  void release_dropped() {
    std::unique_lock lock(mutex_);
    Token* next = std::exchange(dropped_, nullptr);
    lock.unlock();
    while (next != nullptr) {
      const std::unique_ptr<Token> token(next);
      next = token->next_dropped;
      Py_DECREF(token->object);
    }
  }

  std::mutex mutex_;
  Token* dropped_ = nullptr;
  bool call_is_pending_ = false;
  bool ended_ = false;
};

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
