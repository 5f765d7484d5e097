#pragma once

#include "family/family.hpp"

namespace corrsel {

// Least squares. `y` is a response of the design: centring has already removed the intercept.
class Gaussian final : public Family {
 public:
  Gaussian(Index rows, Vector y) : Family(rows), y_(std::move(y)) {}

  std::unique_ptr<Family> clone() const override { return std::make_unique<Gaussian>(*this); }
  const Vector* response() const override { return &y_; }
  double evaluate(const Vector& fitted) override { return (residual_ = y_ - fitted).squaredNorm(); }
  void curve(const VectorView& direction, Vector& product) override { product = direction; }
  Matrix hessian(const Matrix& columns) const override { return columns.transpose() * columns; }
  double mean_curvature() const override { return 1; }

 private:
  Vector y_;
};

}  // namespace corrsel
