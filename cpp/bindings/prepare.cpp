#include "bindings/prepare.hpp"

#include "prepare/copies.hpp"

namespace corrsel::bindings {
namespace {

Recipe make_recipe(const IndexArray& rows, Vector multipliers, bool centre, bool standardize,
                   Indices covariates, std::optional<Vector> former_norms) {
  return {to_indices(rows), std::move(multipliers), centre,
          standardize,      std::move(covariates),  std::move(former_norms).value_or(Vector())};
}

std::unique_ptr<Design> make_design(const py::array_t<double, 0>& X, const Recipe& recipe) {
  const MatrixView raw = view_of(X);
  check_recipe(recipe, raw);
  const py::gil_scoped_release no_gil;
  return std::make_unique<Design>(raw, recipe);
}

std::pair<Vector, double> response(const Design& design, const VectorView& y) {
  require(y.size() == design.raw_rows(), "need one response a row");
  const auto [values, mean] = design.response(y);
  return {values.head(design.rows()), mean};
}

Matrix columns(const Design& design, const IndexArray& array) {
  const Indices indices = to_indices(array);
  require(all_below(indices, design.cols()), "columns are out of range");
  Matrix out(design.rows(), indices.size());
  for (Index i = 0; i < out.cols(); ++i) out.col(i) = design.column(indices[i]).head(out.rows());
  return out;
}

py::array_t<double> dense(const Design& design) {
  py::array_t<double> array({design.rows(), design.cols()});
  auto out = RowMatrix::Map(array.mutable_data(), design.rows(), design.cols());
  {
    const py::gil_scoped_release no_gil;
    design.write_dense(out);
  }
  return array;
}

// The columns over their norms, in float32.
py::array_t<float> rough_units(const Design& design) {
  py::array_t<float> array({design.rows(), design.cols()});
  auto out = Panels::Vectors::Map(array.mutable_data(), design.rows(), design.cols());
  {
    const py::gil_scoped_release no_gil;
    design.panels().write_dense(out);
  }
  return array;
}

Matrix multiply(const Design& design, const Matrix& vectors) {
  require(vectors.rows() == design.rows(), "need one value a row");
  const py::gil_scoped_release no_gil;
  return design.multiply(vectors);
}

py::array_t<Index> copy_labels(const Design& design) {
  return to_array(monitored([&](Monitor& monitor) { return label_copies(design, monitor); }));
}

}  // namespace

void bind_prepare(py::module_& module) {
  module.attr("COPY_DISTANCE") = kCopyDistance;
  py::class_<Recipe>(module, "Recipe", py::module_local())
      .def(py::init(&make_recipe), "rows"_a, "multipliers"_a, "centre"_a, "standardize"_a,
           "covariates"_a = Indices(), "former_norms"_a = py::none());
  py::class_<Design>(module, "Design", py::module_local())
      .def(py::init(&make_design), "X"_a.noconvert(), "recipe"_a, py::keep_alive<1, 2>())
      .def_property_readonly("means", &Design::means)
      .def_property_readonly("deviations", &Design::deviations)
      .def_property_readonly("scales", &Design::scales)
      .def_property_readonly("norms", &Design::norms)
      .def_property_readonly("independent_covariates", &Design::independent_covariates)
      .def("response", &response)
      .def("columns", &columns)
      .def("dense", &dense)
      .def("rough_units", &rough_units)
      .def("multiply", &multiply)
      .def("copy_labels", &copy_labels);
}

}  // namespace corrsel::bindings
