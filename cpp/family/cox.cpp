#include "family/cox.hpp"

namespace corrsel {

Cox::Cox(const Vector& times, const Vector& events, const Indices& strata,
         const Vector& multipliers)
    : Family(times.size()),
      sets_(times, events, strata),
      multipliers_(multipliers),
      inverse_multipliers_(multipliers_.inverse()),
      observed_(multipliers_.square() * events.array()),
      set_weights_(sets_.mean_of_ties(observed_)) {
  // At best, tied events have equal risks that dwarf the rest of their set.
  const Eigen::ArrayXd least_totals = set_weights_ * sets_.ties_at_risk();
  saturated_loss_ = (set_weights_ * (set_weights_ > 0).select(least_totals, 1).log()).sum();
}

double Cox::evaluate(const Vector& fitted) {
  scratch_ = fitted.head(rows()).array() * inverse_multipliers_;
  sets_.rescale(scratch_);
  const double own_log_risks = (observed_ * scratch_).sum();
  risks_ = scratch_.max(kNegligibleRisk).exp();
  scratch_ = risks_ * multipliers_.square();
  sets_.sum(scratch_);
  const double loss = (set_weights_ * scratch_.log()).sum() - own_log_risks;

  expected_ = set_weights_ / scratch_;
  set_curvatures_ = expected_ / scratch_;
  sets_.spread(expected_);
  expected_ *= risks_;
  risks_ *= multipliers_;
  residual_.head(rows()) = observed_ * inverse_multipliers_ - expected_ * multipliers_;
  return std::max(2 * (loss - saturated_loss_), 0.0);
}

// The Hessian is the sum over risk sets of the covariance under the risks: the squares, which are
// diagonal, less the products of means.
void Cox::curve(const VectorView& direction, Vector& product) {
  const auto values = direction.head(rows()).array();
  scratch_ = risks_ * values;
  sets_.sum(scratch_);
  scratch_ *= set_curvatures_;
  sets_.spread(scratch_);
  product.tail<kPackSize<double>>().setZero();
  product.head(rows()) = expected_ * values - risks_ * scratch_;
}

Matrix Cox::hessian(const Matrix& columns) const {
  return weighted_products(columns, expected_) -
         weighted_products(sets_.sums(columns, risks_), set_curvatures_);
}

}  // namespace corrsel
