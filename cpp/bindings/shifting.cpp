#include "bindings/common.hpp"
#include "shifting/greedy.hpp"

namespace corrsel::bindings {
namespace {

struct Constraint {
  RowMatrix loadings;  // one row for each removable direction
  bool use_minimum;
  double threshold;
};

template <class Kind, class... Arguments>
py::tuple search(const Constraint& constraint, Index directions, const Arguments&... arguments) {
  require(constraint.loadings.rows() <= directions, "more loadings than directions");
  const Removals removals = monitored([&](Monitor& monitor) {
    Kind objective(arguments...);
    return greedy_search(objective, SpanCheck(constraint.loadings, constraint.use_minimum),
                         constraint.loadings.rows(), constraint.threshold, monitor);
  });
  return py::make_tuple(to_array(removals.directions), to_array(removals.r2));
}

py::tuple search_max(const VectorView& variances, const RowMatrixView& downdates,
                     const Constraint& constraint) {
  require(variances.size() > 0 && variances.size() == downdates.cols(),
          "need one variance a column");
  require(std::isfinite(variances.sum() + downdates.sum()), "the objective must be finite");
  return search<MaxObjective>(constraint, downdates.rows(), variances, downdates);
}

template <class Kind>
py::tuple search_gram(const VectorView& squares, const RowMatrixView& lower_basis,
                      const Constraint& constraint) {
  require(squares.size() > 0 && squares.size() == lower_basis.rows(), "need one row a direction");
  require((squares.array() > 0).all() && std::isfinite(squares.sum() + lower_basis.sum()),
          "the objective must be positive and finite");
  return search<Kind>(constraint, squares.size(), Gram(squares, lower_basis));
}

}  // namespace

void bind_shifting(py::module_& module) {
  py::class_<Constraint>(module, "Constraint", py::module_local())
      .def(py::init<RowMatrix, bool, double>(), "loadings"_a, "use_minimum"_a, "threshold"_a);
  module.def("search_max", &search_max);
  module.def("search_trace", &search_gram<TraceObjective>);
  module.def("search_determinant", &search_gram<DeterminantObjective>);
  module.def("search_eigenvalue", &search_gram<EigenvalueObjective>);
}

}  // namespace corrsel::bindings
