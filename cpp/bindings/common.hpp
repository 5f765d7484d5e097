// The bindings check every shape and index, so that the core can trust its arguments.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>

#include "bindings/gil.hpp"
#include "common/parallel.hpp"
#include "common/types.hpp"

namespace corrsel::bindings {

using namespace py::literals;

using IndexArray = py::array_t<Index, py::array::c_style | py::array::forcecast>;

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

inline MatrixView view_of(const py::array_t<double, 0>& array) {
  require(array.ndim() == 2 && array.size() > 0, "X must be a matrix with at least one entry");
  require(array.shape(1) < (Index{1} << 31) - 64, "X must have fewer than 2³¹ columns");
  require(reinterpret_cast<std::uintptr_t>(array.data()) % alignof(double) == 0,
          "X must be aligned");
  const Index rows = array.shape(0), cols = array.shape(1);
  if (array.flags() & py::array::c_style) return {array.data(), rows, cols, {1, cols}};
  require(array.flags() & py::array::f_style, "X must be contiguous");
  return {array.data(), rows, cols, {rows, 1}};
}

inline Indices to_indices(const IndexArray& array) {
  return {array.data(), array.data() + array.size()};
}

inline bool all_below(const Indices& indices, Index bound) {
  return std::ranges::all_of(indices, [&](Index i) { return i >= 0 && i < bound; });
}

template <class Scalar>
py::array_t<Scalar> to_array(const std::vector<Scalar>& values) {
  return py::array_t<Scalar>(std::ssize(values), values.data());
}

// Marks this thread as running a task of a monitor, whose interruption then reaches nested calls.
struct EnclosingMonitor {
  static inline thread_local Monitor* current = nullptr;

  explicit EnclosingMonitor(Monitor& monitor) : previous(std::exchange(current, &monitor)) {}
  ~EnclosingMonitor() { current = previous; }

  Monitor* previous;
};

// Runs work(monitor) without the GIL. Ctrl-C interrupts it, and `progress`, unless it is None, is
// called with the number of tasks finished since its last call.
template <class Work>
auto monitored(const Work& work, const py::object& progress = py::none()) {
  const bool reports = !progress.is_none();
  Monitor monitor([&, enclosing = EnclosingMonitor::current](Index finished) {
    if (enclosing) enclosing->check();
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (reports && !call_python(progress, finished)) throw py::error_already_set();
  });
  const py::gil_scoped_release no_gil;
  if (EnclosingMonitor::current) EnclosingMonitor::current->check();
  auto result = work(monitor);
  if (reports) monitor.report();
  return result;
}

void bind_prepare(py::module_& module);
void bind_solver(py::module_& module);
void bind_shifting(py::module_& module);
void bind_screening(py::module_& module);
void bind_model(py::module_& module);
void bind_sampler(py::module_& module);

}  // namespace corrsel::bindings
