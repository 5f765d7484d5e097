#pragma once

#include "family/family.hpp"
#include "family/risk_sets.hpp"

namespace corrsel {

// Cox's partial likelihood, with Efron's ties. Tied events share their mean weight, as in R's
// coxph. The curvature is the whole Hessian, and not only its diagonal. `events` are 0 or 1.
class Cox final : public Family {
 public:
  Cox(const Vector& times, const Vector& events, const Indices& strata, const Vector& multipliers);

  std::unique_ptr<Family> clone() const override { return std::make_unique<Cox>(*this); }
  double evaluate(const Vector& fitted) override;
  void curve(const VectorView& direction, Vector& product) override;
  Matrix hessian(const Matrix& columns) const override;
  // The expected events always add up to those observed.
  double mean_curvature() const override { return observed_.sum(); }

 private:
  RiskSets sets_;
  Eigen::ArrayXd multipliers_, inverse_multipliers_;
  Eigen::ArrayXd observed_;     // weight * event
  Eigen::ArrayXd set_weights_;  // of each row's risk set in the likelihood
  double saturated_loss_;
  Eigen::ArrayXd risks_;           // exp(predictor) * multiplier, in the block's unit
  Eigen::ArrayXd expected_;        // each row's expected number of events
  Eigen::ArrayXd set_curvatures_;  // a set's weight over its total risk squared
  Eigen::ArrayXd scratch_;
};

}  // namespace corrsel
