#pragma once

#include "family/newton.hpp"

namespace corrsel {

// A family with covariates profiled out, as its intercept is. The columns of a design that has them
// projected out then span the same models, so no solver needs to know of them either.
class Adjusted final : public Family {
 public:
  // Beyond this many, covariates keep the proportions that their effects have in the empty model,
  // and so cost no more than one. A step would otherwise take rows * count² operations.
  static constexpr Index kMostCovariates = 32;

  // `basis` is orthonormal, and orthogonal to any intercept.
  Adjusted(const Family& family, const Matrix& basis);

  std::unique_ptr<Family> clone() const override { return std::make_unique<Adjusted>(*this); }
  double evaluate(const Vector& fitted) override;
  double intercept() const override { return family_->intercept(); }
  Vector covariate_fit() const override { return *basis_ * mode_.coef; }
  void curve(const VectorView& direction, Vector& product) override;
  Matrix hessian(const Matrix& columns) const override;
  double mean_curvature() const override { return family_->mean_curvature(); }

  Adjusted(const Adjusted& other);

 private:
  std::unique_ptr<Family> family_;
  std::shared_ptr<const Matrix> basis_;  // padded
  Mode mode_;
  Vector rest_;  // scratch
};

// The family itself, if the basis is empty.
std::unique_ptr<Family> adjust(const Family& family, const Matrix& basis);

}  // namespace corrsel
