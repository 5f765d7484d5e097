#include "bindings/family.hpp"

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

// The deviance at columns * coef, and the gradient and Hessian of half of it.
py::tuple expand(const Family& shared, const Matrix& columns, const VectorView& coef) {
  require(columns.rows() == shared.rows() && columns.cols() == coef.size(),
          "need the family's rows, and one coefficient a column");
  Matrix padded_columns = Matrix::Zero(padded(columns.rows()), columns.cols());
  padded_columns.topRows(columns.rows()) = columns;
  Vector fitted = Vector::Zero(padded_columns.rows()), gradient(coef.size());
  std::vector<const double*> pointers;
  for (Index j = 0; j < coef.size(); ++j) {
    pointers.push_back(padded_columns.col(j).data());
    fitted += coef[j] * padded_columns.col(j);
  }
  const auto family = shared.clone();
  const double deviance = family->evaluate(fitted);
  for (Index j = 0; j < coef.size(); ++j) {
    gradient[j] = -padded_columns.col(j).dot(family->residual());
  }
  return py::make_tuple(deviance, gradient, family->hessian(pointers));
}

}  // namespace

void check_family(const Family& family, Index rows, const Indices& projected_covariates) {
  require(family.rows() == rows, "the family belongs to another design");
  require(projected_covariates.empty(),
          "a family needs its covariates as columns with a factor of 0, not projected out");
}

std::unique_ptr<Family> family_of(const Design& design, const py::object& y) {
  if (!py::isinstance<Family>(y)) {
    return std::make_unique<Gaussian>(design.rows(), padded_response(design, y.cast<Vector>()));
  }
  const auto& family = y.cast<const Family&>();
  check_family(family, design.rows(), design.independent_covariates());
  return family.clone();
}

void bind_family(py::module_& module) {
  py::class_<Family>(module, "Family", py::module_local())
      .def_static("binomial", &binomial)
      .def_static("cox", &cox)
      .def("expand", &expand);
}

}  // namespace corrsel::bindings
