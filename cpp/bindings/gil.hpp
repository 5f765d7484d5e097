// Taking and releasing the GIL, in a way that outlasts the interpreter.
//
// Once it has begun to exit, Python before 3.14 ends any other thread that asks for the GIL, by
// unwinding its stack. That aborts the process at the first destructor or catch (...) on the way.
// Such a thread is parked here until the process ends, as later Pythons do themselves.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <thread>

namespace corrsel::bindings {

[[noreturn]] inline void park() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

// Calls a function of Python's C API, which can unwind for no other reason.
template <class Function, class... Arguments>
auto call_or_park(Function function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (...) {
    park();
  }
}

// pybind11, with its two guards hidden by ours, so that no binding can pick the wrong one.
namespace py {

using namespace pybind11;

class gil_scoped_release {
 public:
  gil_scoped_release() : state_(PyEval_SaveThread()) {}
  gil_scoped_release(const gil_scoped_release&) = delete;
  ~gil_scoped_release() { call_or_park(PyEval_RestoreThread, state_); }

 private:
  PyThreadState* state_;
};

class gil_scoped_acquire {
 public:
  gil_scoped_acquire() {
    // A thread that Python does not know would be entered in an interpreter that is gone.
    if (!Py_IsInitialized() && !PyGILState_GetThisThreadState()) park();
    state_ = call_or_park(PyGILState_Ensure);
  }
  gil_scoped_acquire(const gil_scoped_acquire&) = delete;
  ~gil_scoped_acquire() { call_or_park(PyGILState_Release, state_); }

 private:
  PyGILState_STATE state_;
};

}  // namespace py

// False if the function raised. Python code gives up the GIL and asks for it again as it runs, and
// pybind11's own call would let go of its arguments while unwinding.
[[nodiscard]] inline bool call_python(const py::handle& function, Py_ssize_t argument) {
  PyObject* result = call_or_park(PyObject_CallFunction, function.ptr(), "n", argument);
  Py_XDECREF(result);
  return result != nullptr;
}

}  // namespace corrsel::bindings
