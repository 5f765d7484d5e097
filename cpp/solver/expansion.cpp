#include "solver/expansion.hpp"

#include <algorithm>

namespace corrsel {
namespace {

// Damping rises and falls by this factor. Each change costs a factorisation, so they are large.
constexpr double kDampingFactor = 8;
// Where the curvature is all but gone, a step of any length may lower the objective. One may double
// the predictor and add this much, which takes any probability to 0 or 1.
constexpr double kLongestMove = 20;

}  // namespace

Expansion::Expansion(const Family& family) : damping_(kLeastCurvature) {
  if (const Vector* y = family.response()) {
    centre_ = *y;
    null_deviance_ = y->squaredNorm();
    return;
  }
  moving_ = family.clone();
  centre_ = product_ = Vector::Zero(padded(family.rows()));
  null_deviance_ = deviance_ = moving_->evaluate(centre_);
  residual_ = moving_->residual();
  intercept_ = moving_->intercept();
  held_ = moving_->clone();
}

Eigen::Map<const Vector, Eigen::AlignedMax> Expansion::curve(const double* direction) {
  if (is_exact()) return {direction, centre_.size()};
  const auto values = Vector::Map(direction, centre_.size());
  held_->curve(values, product_);
  product_ += damping_ * values;
  return {product_.data(), product_.size()};
}

void Expansion::to_residual(Vector& gap) {
  if (!is_exact()) gap = residual_ + curve(gap.data());
}

bool Expansion::try_move(const Vector& gap, double bound) {
  trial_ = centre_ - gap;
  const double deviance = moving_->evaluate(trial_);
  const double excess = deviance - bound - kDevianceRounding * (1 + deviance_ + centre_.norm());
  const double overreach = gap.norm() / (centre_.norm() + kLongestMove);
  if (bound == kInfinity || (excess <= 0 && overreach <= 1)) {
    centre_.swap(trial_);
    residual_ = moving_->residual();
    deviance_ = deviance;
    intercept_ = moving_->intercept();
    is_fresh_ = false;
    return true;
  }
  if (is_fresh_) {
    // At least the curvature that would have accounted for the excess, or kept the step in reach.
    const double missing =
        std::max(damping_ * std::max(overreach, 1.0), excess / gap.squaredNorm());
    damping_ = kDampingFactor * missing;
  } else {
    held_->evaluate(centre_);
    is_fresh_ = true;
  }
  return false;
}

void Expansion::renew_curvature() {
  held_->evaluate(centre_);
  is_fresh_ = true;
  // The curvature, and so its rounding, falls with the residual.
  damping_ = std::max(damping_ / kDampingFactor, kLeastCurvature * residual_.norm() + kEpsilon);
}

}  // namespace corrsel
