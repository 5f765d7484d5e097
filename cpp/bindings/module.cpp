#include "bindings/common.hpp"

namespace corrsel::bindings {
namespace {

// Runs Python tasks on the core's threads. Unlike Python's own, they stop when Ctrl-C is pressed.
void for_each(Index count, const py::function& task, Index threads, const py::object& progress) {
  // Kept until the GIL is back, or a worker that dropped one would ask for it through pybind11.
  std::vector<py::error_already_set> errors;
  const auto work = [&](Monitor& monitor) {
    parallel_for(count, threads, monitor, [&](Index i) {
      const py::gil_scoped_acquire gil;
      const EnclosingMonitor scope(monitor);
      if (!call_python(task, i)) throw errors.emplace_back();
    });
    return true;
  };
  monitored(work, progress);
}

}  // namespace
}  // namespace corrsel::bindings

// The build compiles this module once for each instruction set, under the name CORRSEL_MODULE.
// Its classes are module-local, so that two variants can be loaded side by side.
PYBIND11_MODULE(CORRSEL_MODULE, module) {
  using namespace corrsel::bindings;
  bind_prepare(module);
  bind_solver(module);
  bind_shifting(module);
  bind_screening(module);
  bind_model(module);
  bind_sampler(module);
  module.def("for_each", &for_each);
}
