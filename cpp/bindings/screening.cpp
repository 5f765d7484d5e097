#include "bindings/common.hpp"
#include "screening/neighbours.hpp"
#include "screening/partial_correlations.hpp"

namespace corrsel::bindings {
namespace {

std::vector<Indices> closest(const Design& design, const IndexArray& array,
                             const VectorView& eligible, Index count) {
  const Indices columns = to_indices(array);
  require(all_below(columns, design.cols()), "columns are out of range");
  require(eligible.size() == design.cols(), "need one flag a column");
  require(count > 0 && count <= design.cols(), "the count is out of range");
  return monitored(
      [&](Monitor& monitor) { return closest_columns(design, columns, eligible, count, monitor); });
}

py::array_t<Index> partners(const Design& design, const VectorView& eligible) {
  require(eligible.size() == design.cols(), "need one flag a column");
  return to_array(
      monitored([&](Monitor& monitor) { return likely_partners(design, eligible, monitor); }));
}

py::tuple partial_correlations(const Matrix& columns, const Vector& y, Index order,
                               double threshold, Index max_tests) {
  require(columns.rows() == y.size(), "need one response a row");
  require(order >= 0 && order < std::min(columns.rows(), columns.cols()), "the order is too high");
  const PartialCorrelations result = monitored([&](Monitor& monitor) {
    return test_partial_correlations(columns, y, order, threshold, max_tests, monitor);
  });
  return py::make_tuple(result.smallest, result.tests, result.complete);
}

}  // namespace

void bind_screening(py::module_& module) {
  module.def("closest_columns", &closest);
  module.def("likely_partners", &partners);
  module.def("partial_correlations", &partial_correlations);
}

}  // namespace corrsel::bindings
