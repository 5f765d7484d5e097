#include "family/adjusted.hpp"

namespace corrsel {
namespace {

// Moves a usual coefficient by a millionth, and keeps one finite that separates some of the rows.
constexpr double kCovariateRidge = 1e-7;

}  // namespace

Adjusted::Adjusted(const Family& family, const Matrix& basis)
    : Family(family.rows()),
      family_(family.clone()),
      basis_(std::make_shared<Matrix>(with_padding(basis))),
      mode_{Vector::Zero(basis.cols()), 0, {}} {
  const Vector nothing = Vector::Zero(padded(rows()));
  evaluate(nothing);
  if (basis.cols() <= kMostCovariates) return;
  const Vector fit = covariate_fit();
  basis_ = std::make_shared<Matrix>(fit.norm() > 0 ? fit.normalized() : Vector(basis_->col(0)));
  mode_.coef = Vector::Constant(1, fit.norm());
  evaluate(nothing);
}

Adjusted::Adjusted(const Adjusted& other)
    : Family(other), family_(other.family_->clone()), basis_(other.basis_), mode_(other.mode_) {}

double Adjusted::evaluate(const Vector& fitted) {
  const Matrix ridge = kCovariateRidge * Matrix::Identity(basis_->cols(), basis_->cols());
  mode_ = find_mode(*family_, *basis_, fitted, ridge, mode_.coef);
  residual_ = family_->residual();
  return mode_.objective;
}

// The covariates follow, and take up what they can of the direction.
void Adjusted::curve(const VectorView& direction, Vector& product) {
  family_->curve(direction, product);
  rest_ = direction - *basis_ * mode_.factor.solve(basis_->transpose() * product);
  family_->curve(rest_, product);
}

Matrix Adjusted::hessian(const Matrix& columns) const {
  const Index count = columns.cols();
  Matrix both(columns.rows(), count + basis_->cols());
  both << columns, *basis_;
  const Matrix whole = family_->hessian(both),
               cross = whole.bottomLeftCorner(basis_->cols(), count);
  return whole.topLeftCorner(count, count) - cross.transpose() * mode_.factor.solve(cross);
}

std::unique_ptr<Family> adjust(const Family& family, const Matrix& basis) {
  return basis.cols() > 0 ? std::make_unique<Adjusted>(family, basis) : family.clone();
}

}  // namespace corrsel
