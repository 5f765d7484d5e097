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
      norms_(normalise(units_)),
      correlations_(correlations_of(units_)),
      products_(units_.transpose() * whitening_->responses) {
  set_widths(prior, state);
}

void Evidence::set_widths(const Prior& prior, const State& state) {
  Matrix system = correlations_;
  double log_root = 0;  // of the factor by which the terms grow the determinant of y's covariance
  for (Index i = 0; i < system.rows(); ++i) {
    const double width = prior.widths[state.terms[i].width];
    system(i, i) += 1 / width;
    log_root += std::log(width) / 2;
  }
  factor_.compute(system);
  log_root += factor_.matrixLLT().diagonal().array().log().sum();
  solved_ = factor_.matrixL().solve(products_);
  rss_ = (1 - solved_.colwise().squaredNorm().array()).max(kEpsilon).transpose();
  log_joints_ = whitening_->log_joints.array() - log_root - dof_ * rss_.array().log() / 2;
}

// Each deviate takes the sign of its mean, so that negating a column negates its draws.
Vector Evidence::draw(Index scale, double sigma, Random& random) const {
  Vector values = solved_.col(scale);
  for (double& value : values) value += std::copysign(sigma, value) * random.normal();
  return factor_.matrixU().solve(values);
}

Matrix Evidence::inverse() const {
  return factor_.solve(Matrix::Identity(norms_.size(), norms_.size()));
}

Vector Evidence::in_given_units(const Vector& coefficients, Index scale) const {
  return coefficients.cwiseQuotient(norms_) * response_unit(scale);
}

Vector Evidence::whitened_residual(Index scale) const {
  return whitening_->responses.col(scale) - units_ * mean(scale);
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
