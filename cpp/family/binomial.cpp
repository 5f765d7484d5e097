#include "family/binomial.hpp"

#include <algorithm>
#include <cmath>

namespace corrsel {
namespace {

// Log odds beyond this are certainty. The bound keeps every variance positive and a normal number.
constexpr double kCertain = 100;
// Newton's error is the square of its last step, so a step this short leaves only rounding.
constexpr double kLastInterceptStep = 1e-8;
// Enough to bisect any bracket to rounding. Two or three are usual.
constexpr int kMaxInterceptSteps = 200;

}  // namespace

Binomial::Binomial(const Vector& labels, const Vector& multipliers, bool has_intercept)
    : Family(labels.size()), has_intercept_(has_intercept) {
  signs_ = multipliers_ = inverse_multipliers_ = Eigen::ArrayXd::Zero(padded(rows()));
  signs_.head(rows()) = 2 * labels.array() - 1;
  multipliers_.head(rows()) = multipliers;
  inverse_multipliers_.head(rows()) = multipliers.cwiseInverse();
  if (!has_intercept) return;
  const auto weights = multipliers.array().square();
  const double cases = (weights * labels.array()).sum();
  const double controls = (weights * (1 - labels.array())).sum();
  intercept_ = null_intercept_ = std::log(cases) - std::log(controls);
}

double Binomial::evaluate(const Vector& fitted) {
  predictor_ = fitted.array() * inverse_multipliers_;
  has_intercept_ ? fit_intercept() : set_probabilities();
  const auto beyond_certain = (-signs_ * (predictor_ + intercept_) - kCertain).max(0.0);
  return 2 * (multipliers_.square() * (beyond_certain - hit_.log())).sum();
}

void Binomial::set_probabilities() {
  hit_ = (signs_ * (predictor_ + intercept_)).max(-kCertain).min(kCertain).exp();  // as odds
  miss_ = (1 + hit_).inverse();
  hit_ *= miss_;
  variances_ = hit_ * miss_;
  residual_ = multipliers_ * signs_ * miss_;
}

// Newton's method from the last intercept, bisecting where it would leave the bracket.
void Binomial::fit_intercept() {
  // At these ends every probability is on one side of the share of cases. The 1 leaves room.
  double low = null_intercept_ - predictor_.maxCoeff() - 1;
  double high = null_intercept_ - predictor_.minCoeff() + 1;
  intercept_ = std::clamp(intercept_, low, high);
  for (int left = kMaxInterceptSteps; left > 0; --left) {
    set_probabilities();
    intercept_curvature_ = (multipliers_.square() * variances_).sum();
    const double step = (multipliers_ * residual_.array()).sum() / intercept_curvature_;
    if (std::abs(step) <= kLastInterceptStep) {
      intercept_ += step;
      residual_.array() -= step * multipliers_ * variances_;
      return;
    }
    (step > 0 ? low : high) = intercept_;
    const double next = intercept_ + step;
    intercept_ = next > low && next < high ? next : (low + high) / 2;
  }
}

void Binomial::curve(const VectorView& direction, Vector& product) {
  // The intercept follows, and takes up the direction's mean under the variances.
  const auto pull = multipliers_ * variances_ * direction.array();
  const double mean = has_intercept_ ? pull.sum() / intercept_curvature_ : 0;
  product = variances_ * (direction.array() - mean * multipliers_);
}

Matrix Binomial::hessian(const Matrix& columns) const {
  Matrix products = weighted_products(columns, variances_);
  if (!has_intercept_) return products;
  const Vector pulls = columns.transpose() * (multipliers_ * variances_).matrix();
  products.noalias() -= pulls * (pulls.transpose() / intercept_curvature_);
  return products;
}

}  // namespace corrsel
