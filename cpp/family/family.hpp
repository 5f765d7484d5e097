#pragma once

#include <memory>

#include "common/types.hpp"

namespace corrsel {

// Mean deviances this close differ only by rounding, while they and the predictor are about 1.
inline constexpr double kDevianceRounding = 1e-13;
// Separation takes the curvature to zero. Adding this keeps it above a factorisation's rounding.
inline constexpr double kLeastCurvature = 1e-12;

// An outcome on the rows of one design, with its loss: half the weighted mean deviance.
//
// Vectors are padded and in the design's terms. `fitted` is a combination of its columns, and so
// the linear predictor times the rows' multipliers. An intercept is profiled out: the loss and its
// derivatives are those at the best one, and no solver needs to know of it.
//
// A family remembers where it was last evaluated, so each user works on a clone.
class Family {
 public:
  virtual ~Family() = default;
  virtual std::unique_ptr<Family> clone() const = 0;

  // The response of least squares, whose loss is its own expansion. Null for any other family.
  virtual const Vector* response() const { return nullptr; }

  // Returns the mean deviance, which is 0 for a perfect fit and finite for any finite `fitted`.
  virtual double evaluate(const Vector& fitted) = 0;

  // At the last evaluation: minus the loss's gradient, the intercept, and Hessian * direction.
  const Vector& residual() const { return residual_; }
  virtual double intercept() const { return 0; }
  virtual void curve(const VectorView& direction, Vector& product) = 0;
  // What any covariates add to `fitted` there, and the rows' mean curvature.
  virtual Vector covariate_fit() const { return Vector::Zero(residual_.size()); }
  virtual double mean_curvature() const = 0;

  // X'HX for a few padded columns. A Newton step and Laplace's approximation need no more.
  virtual Matrix hessian(const Matrix& columns) const = 0;

  Index rows() const { return rows_; }

 protected:
  explicit Family(Index rows) : residual_(Vector::Zero(padded(rows))), rows_(rows) {}

  Vector residual_;

 private:
  Index rows_;
};

Matrix with_padding(const Matrix& columns);
// X'diag(weights)X, for a few padded columns. Eigen's product is made for many.
Matrix weighted_products(const Matrix& columns, const Eigen::ArrayXd& weights);

}  // namespace corrsel
