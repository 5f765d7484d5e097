#include "model/laplace.hpp"

#include <cmath>

namespace corrsel {
namespace {

// Of the total deviance. The Hessian is then taken within 0.2 standard errors of the mode.
constexpr double kLastGain = 0.04;
// Each adds a direction to the search for the empty model's effects, which is then within 0.1.
constexpr Index kDirections = 6;

// A response may have no part among the related directions, and so needs a bound of its own.
Matrix penalty_of(const Matrix& whitened, const Matrix& pulled) {
  Matrix penalty = whitened.transpose() * whitened - pulled.transpose() * pulled;
  penalty.diagonal().array() += 1e-9;
  return penalty;
}

}  // namespace

// At the mode, the response is the predictor plus the residual over the curvature. What it lacks of
// that is the next direction.
Vector working_response(const Noise& noise, const Whitening& whitening) {
  Vector lack = noise.first_response(), response = 0 * lack, coef;
  if (noise.key(whitening.entry) == 0) return lack;
  const Index n = lack.size();
  const auto family = noise.family()->clone();
  Matrix directions(n, kDirections), pulled(n, kDirections),
      whitened(whitening.responses.rows(), kDirections);
  for (Index t = 0; t < kDirections && lack.norm() > 1e-6 * response.norm(); ++t) {
    directions.col(t) = lack.normalized();
    whitened.col(t) = noise.whiten_values(whitening, directions.col(t));
    pulled.col(t) = noise.pull_back(whitening, whitened.col(t));
    const Matrix effects = with_padding(directions.leftCols(t + 1) - pulled.leftCols(t + 1));
    const Matrix penalty =
        noise.null_curvature() * penalty_of(whitened.leftCols(t + 1), pulled.leftCols(t + 1));
    coef.conservativeResizeLike(Vector::Zero(t + 1));
    coef = find_mode(*family, effects, Vector::Zero(padded(n)), penalty, coef, 1e-9).coef;
    const Vector next = (effects * coef + family->residual() / noise.null_curvature()).head(n);
    response = directions.leftCols(t + 1) * coef;
    lack = next - response;
  }
  // Where there are no effects to find, any response serves.
  return response.norm() > 0 ? response : Vector(noise.first_response());
}

Laplace::Laplace(Noise& noise, const State& state, const Matrix& units, const Vector& norms)
    : noise_(&noise), whitening_(&noise.whitening(state.entry)), terms_(units.cols()) {
  const bool is_related = noise.key(state.entry) > 0;
  coef_.resize(terms_ + is_related);
  for (Index i = 0; i < terms_; ++i) coef_[i] = state.terms[i].start;
  if (!is_related) {
    columns_ = with_padding(units);
    penalty_.setZero(terms_, terms_);
    return;
  }
  coef_[terms_] = state.response_start;
  Matrix whitened(units.rows(), terms_ + 1), pulled(noise.design().rows(), terms_ + 1);
  whitened << units, -whitening_->responses;
  pulled << noise.pulled_terms(*whitening_, state.indices()) * norms.cwiseInverse().asDiagonal(),
      -whitening_->pulled_response;
  penalty_ = penalty_of(whitened, pulled);
  pulled.col(terms_) += whitening_->working;
  columns_ = with_padding(pulled);
}

void Laplace::fit(const Vector& ridges) {
  const double count = noise_->observations(), unit = noise_->null_curvature();
  Matrix penalty = unit * penalty_;
  penalty.diagonal().head(terms_) += unit * ridges;
  const auto family = noise_->family()->clone();
  Mode mode = find_mode(*family, columns_, Vector::Zero(columns_.rows()), penalty, coef_,
                        kLastGain / count);
  coef_ = std::move(mode.coef), factor_ = std::move(mode.factor), residual_ = family->residual();
  curvature_ = family->mean_curvature() / unit;
  log_height_ =
      whitening_->log_prior -
      (count * mode.objective + noise_->log_determinant(whitening_->entry, curvature_)) / 2;
}

Matrix Laplace::hessian_root() const {
  const Matrix root =
      factor_.matrixLLT().topLeftCorner(terms_, terms_).triangularView<Eigen::Lower>();
  return root / std::sqrt(noise_->null_curvature());
}

Vector Laplace::whitened_residual(const Matrix& units) const {
  const Vector working = residual_.head(noise_->design().rows()) / noise_->null_curvature();
  if (coef_.size() == terms_) return noise_->whiten_values(*whitening_, working);
  const double gain = response_coefficient();
  const Vector left = gain * whitening_->responses - units * coefficients();
  const Vector pulled = gain * whitening_->working - (columns_ * coef_).head(working.size());
  return noise_->whiten_values(*whitening_, working - pulled) + left;
}

}  // namespace corrsel
