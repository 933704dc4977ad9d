// Decides which threads may call Python while it exits.
//
// Once Python starts to finalize, any thread but the exiting one that asks for the GIL never gets it, so
// whoever joins that thread waits forever. A thread therefore passes a gate before it asks. The gate closes
// just before Python finalizes, and the exiting thread waits there for the calls that are under way.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <optional>
#include <thread>

#include "upshot/status.h"

#pragma GCC visibility push(hidden)

namespace upshot::internal::v2::python {

namespace py = pybind11;

// All that Python itself can say without the GIL. While it finalizes, the exiting thread is among those that
// have a thread state, and a C++ thread outside a call is not.
inline bool python_may_run() { return Py_IsInitialized() != 0 || PyGILState_GetThisThreadState() != nullptr; }

// The gate of one interpreter. It has no lock, so that a forked child cannot inherit one that is held.
class Gate {
 public:
  // Counts as a call under way for as long as it lives. It needs no GIL, and is false if the gate is null or
  // refuses this thread.
  class Pass {
   public:
    explicit Pass(Gate* gate) : gate_(gate != nullptr && gate->enter() ? gate : nullptr) {}
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() {
      if (gate_ != nullptr) gate_->leave();
    }
    explicit operator bool() const { return gate_ != nullptr; }

   private:
    Gate* gate_;
  };

  // Tells Python to close the gate at exit, and to correct its count after a fork. This needs the GIL.
  void install() {
    // A pending call runs on the main thread, before atexit's functions at the latest.
    if (Py_AddPendingCall(close_at_exit, this) != 0) close_at_exit(this);

    const py::module_ os = py::module_::import("os");
    if (!py::hasattr(os, "register_at_fork")) return;
    const py::cpp_function forget_other_threads([this] { passes_ = own_passes_(); });
    os.attr("register_at_fork")(py::arg("after_in_child") = forget_other_threads);
  }

  // From now on the gate refuses every thread, even the exiting one.
  void end() { ended_ = true; }
  bool has_ended() const { return ended_; }

 private:
  static constexpr std::chrono::seconds kLongestWait{2};

  UPSHOT_INTERNAL_NOINLINE static int& passes_of_this_thread() {
    thread_local int passes = 0;
    return passes;
  }

  // atexit calls its functions in reverse order, so others may run after ours and still need their workers.
  // But it drops their arguments only after the last has run, so an argument's destructor closes the gate.
  // The main thread should make that argument, because a Python without a GIL may leave the destruction of an
  // object to the thread that made it.
  static int close_at_exit(void* gate) {
    try {
      const py::capsule closer(gate, [](void* closing) {
        // If Python code is running, this is not the exit: multiprocessing clears atexit's list in a child.
        if (PyEval_GetFrame() == nullptr) static_cast<Gate*>(closing)->close();
      });
      py::module_::import("atexit").attr("register")(py::cpp_function([](py::handle) {}), closer);
    } catch (py::error_already_set& error) {
      error.discard_as_unraisable("preparing Upshot for Python's exit");
    }
    return 0;
  }

  // The pass is counted before the gate is checked, so either this thread sees that the gate has closed, or
  // close() sees the pass.
  bool enter() {
    ++passes_;
    if (admits_this_thread()) {
      ++own_passes_();
      return true;
    }
    --passes_;
    return false;
  }

  void leave() {
    --own_passes_();
    --passes_;
  }

  bool admits_this_thread() const {
    if (ended_) return false;
    const std::thread::id exiting = exiting_thread_;
    if (exiting == std::thread::id()) return python_may_run();
    // A call that is under way may need to make further calls in order to finish.
    return exiting == std::this_thread::get_id() || (own_passes_() > 0 && Py_IsInitialized() != 0);
  }

  void close() {
    exiting_thread_ = std::this_thread::get_id();
    const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
    while (passes_ > own_passes_() && std::chrono::steady_clock::now() < deadline) {
      const py::gil_scoped_release released;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  std::atomic<int> passes_ = 0;
  // Each module has its own copy of a thread_local. Through this pointer, all use that of the gate's maker.
  int& (*own_passes_)() = passes_of_this_thread;
  std::atomic<std::thread::id> exiting_thread_;  // No thread, while the gate is open.
  std::atomic<bool> ended_ = false;
};

// Passes the gate and then holds the GIL. If the gate refuses this thread, a Visit is false and does neither.
class Visit {
 public:
  explicit Visit(Gate* gate) : pass_(gate) {
    if (pass_) gil_.emplace();
  }
  explicit operator bool() const { return gil_.has_value(); }

  static Status refusal() { return PreconditionNotMet("the Python interpreter has ended"); }

 private:
  Gate::Pass pass_;
  std::optional<py::gil_scoped_acquire> gil_;
};

}  // namespace upshot::internal::v2::python

#pragma GCC visibility pop
