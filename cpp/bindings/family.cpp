#include "bindings/family.hpp"

#include "family/adjusted.hpp"
#include "family/binomial.hpp"
#include "family/cox.hpp"
#include "family/gaussian.hpp"

namespace corrsel::bindings {
namespace {

// The recipe's rows of an outcome that has one value for each raw row.
Vector rows_of(const Recipe& recipe, const VectorView& values) {
  require(!recipe.rows.empty() && all_below(recipe.rows, values.size()), "rows are out of range");
  require(recipe.multipliers.size() == std::ssize(recipe.rows) && recipe.multipliers.allFinite() &&
              (recipe.multipliers.array() > 0).all(),
          "need one positive multiplier a row");
  Vector chosen = values(recipe.rows);
  require(chosen.allFinite(), "outcomes must be finite");
  return chosen;
}

Vector indicators_of(const Recipe& recipe, const VectorView& values) {
  Vector chosen = rows_of(recipe, values);
  require((chosen.array() == 0 || chosen.array() == 1).all(), "labels and events must be 0 or 1");
  return chosen;
}

std::unique_ptr<Family> binomial(const Recipe& recipe, const VectorView& labels) {
  const Vector chosen = indicators_of(recipe, labels);
  require(!recipe.centre || chosen.minCoeff() < chosen.maxCoeff(),
          "the rows must hold both classes to fit an intercept");
  return std::make_unique<Binomial>(chosen, recipe.multipliers, recipe.centre);
}

std::unique_ptr<Family> cox(const Recipe& recipe, const VectorView& times, const VectorView& events,
                            const IndexArray& strata) {
  require(strata.size() == times.size(), "need one stratum a row");
  const Vector chosen_times = rows_of(recipe, times);
  Indices chosen_strata;
  for (const Index i : recipe.rows) chosen_strata.push_back(strata.data()[i]);
  return std::make_unique<Cox>(chosen_times, indicators_of(recipe, events), chosen_strata,
                               recipe.multipliers);
}

std::unique_ptr<Family> given(const Family& family, const Design& design) {
  check_family(family, design.rows());
  const py::gil_scoped_release no_gil;
  return adjust(family, design.covariate_basis());
}

// A family at one model, whose intercept and covariates are the best for it.
struct Evaluation {
  double deviance, intercept, mean_curvature;
  Vector fitted, residual;  // the first with the covariates' part
};

Evaluation evaluate(const Family& shared, const Vector& fitted) {
  require(fitted.size() == shared.rows() && fitted.allFinite(), "need one finite value a row");
  const auto family = shared.clone();
  const double deviance = family->evaluate(with_padding(fitted));
  return {deviance, family->intercept(), family->mean_curvature(),
          fitted + family->covariate_fit().head(fitted.size()),
          family->residual().head(fitted.size())};
}

// The Hessian of half the deviance, at columns * coef.
Matrix hessian(const Family& shared, const Matrix& columns, const VectorView& coef) {
  require(columns.rows() == shared.rows() && columns.cols() == coef.size(),
          "need the family's rows, and one coefficient a column");
  const Matrix longer = with_padding(columns);
  const auto family = shared.clone();
  family->evaluate(longer * coef);
  return family->hessian(longer);
}

}  // namespace

void check_family(const Family& family, Index rows) {
  require(family.rows() == rows, "the family belongs to another design");
}

std::unique_ptr<Family> family_of(const Design& design, const py::object& y) {
  if (!py::isinstance<Family>(y)) {
    return std::make_unique<Gaussian>(design.rows(), padded_response(design, y.cast<Vector>()));
  }
  const auto& family = y.cast<const Family&>();
  check_family(family, design.rows());
  return family.clone();
}

void bind_family(py::module_& module) {
  py::class_<Family>(module, "Family", py::module_local())
      .def_static("binomial", &binomial)
      .def_static("cox", &cox)
      .def("given", &given)
      .def("evaluate", &evaluate)
      .def("hessian", &hessian);
  py::class_<Evaluation>(module, "Evaluation", py::module_local())
      .def_readonly("deviance", &Evaluation::deviance)
      .def_readonly("intercept", &Evaluation::intercept)
      .def_readonly("mean_curvature", &Evaluation::mean_curvature)
      .def_readonly("fitted", &Evaluation::fitted)
      .def_readonly("residual", &Evaluation::residual);
}

}  // namespace corrsel::bindings
