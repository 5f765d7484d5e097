#pragma once

#include "family/family.hpp"

namespace corrsel {

// The logistic likelihood. `labels` are 0 or 1, and an intercept needs both.
class Binomial final : public Family {
 public:
  Binomial(const Vector& labels, const Vector& multipliers, bool has_intercept);

  std::unique_ptr<Family> clone() const override { return std::make_unique<Binomial>(*this); }
  double evaluate(const Vector& fitted) override;
  double intercept() const override { return intercept_; }
  void curve(const VectorView& direction, Vector& product) override;
  Matrix hessian(const Matrix& columns) const override;
  double mean_curvature() const override { return (multipliers_.square() * variances_).sum(); }

 private:
  void set_probabilities();
  void fit_intercept();

  // The padding has a multiplier of 0, and so counts for nothing.
  Eigen::ArrayXd signs_, multipliers_, inverse_multipliers_;
  bool has_intercept_;
  double null_intercept_ = 0, intercept_ = 0;
  Eigen::ArrayXd predictor_;   // without the intercept
  Eigen::ArrayXd hit_, miss_;  // the probabilities of a row's own class and of the other
  Eigen::ArrayXd variances_;
  double intercept_curvature_ = 0;
};

}  // namespace corrsel
