#include "model/evidence.hpp"

#include <cmath>

namespace corrsel {
namespace {

// Scales the columns to norm 1, and returns their norms.
Vector normalise(Matrix& columns) {
  const Vector norms = columns.colwise().norm();
  const Vector kept = (norms.array() > kLeastNorm).select(norms, kInfinity);
  columns *= kept.cwiseInverse().asDiagonal();
  return kept;
}

Matrix correlations_of(const Matrix& units) {
  Matrix correlations = units.transpose() * units;
  correlations.diagonal().setOnes();
  return correlations;
}

}  // namespace

Evidence::Evidence(Noise& noise, const Prior& prior, const State& state)
    : whitening_(&noise.whitening(state.entry)),
      dof_(noise.dof()),
      units_(noise.whiten(*whitening_, state.indices())),
      norms_(normalise(units_)) {
  if (noise.family()) {
    laplace_.emplace(noise, state, units_, norms_);
    family_unit_ = std::sqrt(dof_ / noise.observations() / noise.null_curvature());
  } else {
    correlations_ = correlations_of(units_);
    products_ = units_.transpose() * whitening_->responses;
  }
  set_widths(prior, state);
}

void Evidence::set_widths(const Prior& prior, const State& state) {
  ridges_ = Vector::NullaryExpr(norms_.size(),
                                [&](Index i) { return 1 / prior.widths[state.terms[i].width]; });
  if (laplace_) {
    laplace_->fit(ridges_);
    root_ = laplace_->hessian_root();
    solved_ = root_.transpose() * laplace_->coefficients() / family_unit_;
    rss_.setOnes(1);
    log_joints_.setConstant(1, laplace_->log_height());
  } else {
    root_ = correlations_;
    root_.diagonal() += ridges_;
    Eigen::LLT<Eigen::Ref<Matrix>>{root_};  // in place
    solved_ = root_.triangularView<Eigen::Lower>().solve(products_);
    rss_ = (1 - solved_.colwise().squaredNorm().array()).max(kEpsilon).transpose();
    log_joints_ = whitening_->log_joints.array() - dof_ * rss_.array().log() / 2;
  }
  log_root_ = (root_.diagonal().array().square() / ridges_.array()).log().sum() / 2;
  log_joints_.array() -= log_root_;
}

// Each deviate takes the sign of its mean, so that negating a column negates its draws.
Vector Evidence::draw(Index scale, double sigma, Random& random) const {
  Vector values = solved_.col(scale);
  for (double& value : values) value += std::copysign(sigma, value) * random.normal();
  return unsolve(values);
}

Matrix Evidence::inverse() const {
  const Matrix identity = Matrix::Identity(norms_.size(), norms_.size());
  const auto lower = root_.triangularView<Eigen::Lower>();
  return lower.transpose().solve(lower.solve(identity));
}

Vector Evidence::in_given_units(const Vector& coefficients, Index scale) const {
  return coefficients.cwiseQuotient(norms_) * response_unit(scale);
}

Vector Evidence::whitened_residual(Index scale) const {
  if (laplace_) return laplace_->whitened_residual(units_) / family_unit_;
  return whitening_->responses.col(scale) - units_ * mean(scale);
}

double Evidence::draw_sigma(Index scale, Random& random) const {
  return std::sqrt(rss_[scale] / (laplace_ ? dof_ : random.chi_square(dof_)));
}

double Evidence::response_gain() const {
  return laplace_ ? laplace_->response_coefficient() / whitening_->units[0] : 1;
}

double Evidence::implied_log_likelihood(const Vector& coefficients) const {
  const double distance = (root_.transpose() * coefficients - solved_).squaredNorm();
  return log_joints_[0] + log_root_ - dof_ * (distance - coefficients.cwiseAbs2().dot(ridges_)) / 2;
}

void Evidence::keep_starts(State& state) const {
  if (!laplace_) return;
  for (Index i = 0; i < norms_.size(); ++i) state.terms[i].start = laplace_->coefficients()[i];
  state.response_start = laplace_->response_coefficient();
}

Vector pull(Noise& noise, const Prior& prior, const State& state) {
  const Vector residual = Evidence(noise, prior, state).whitened_residual(state.entry[kScale]);
  return noise.pull_back(noise.whitening(state.entry), residual).normalized();
}

Matrix plain_correlations(Noise& noise, const State& state) {
  Matrix units = noise.whiten(noise.whitening({}), state.indices());
  for (Index i = 0; i < units.cols(); ++i) {
    if (noise.is_row(state.terms[i].index)) units.col(i).setZero();
  }
  normalise(units);
  Matrix correlations = correlations_of(units) / (1 + Prior::kDilutionRidge);
  correlations.diagonal().setOnes();
  return correlations;
}

double log_dilution(const Matrix& plain_correlations) {
  return Eigen::LLT<Matrix>(plain_correlations).matrixLLT().diagonal().array().log().sum();
}

}  // namespace corrsel
