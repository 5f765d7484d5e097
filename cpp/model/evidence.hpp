// The evidence for a model, with its coefficients and σ² integrated out: exactly for a
// Gaussian y, and by Laplace's approximation under a family.
#pragma once

#include <optional>

#include "model/laplace.hpp"
#include "model/noise.hpp"
#include "model/prior.hpp"

namespace corrsel {

// A whitened term with a norm below this lies among the fixed terms, and fits nothing.
inline constexpr double kLeastNorm = 1e-9;

// A state's terms under its whitening, for every scale of y at once.
// H is their correlations plus, on the diagonal, one over their widths. A family gives the Gaussian
// problem with its own mode and Hessian, in units that leave an rss of 1.
class Evidence {
 public:
  Evidence(Noise& noise, const Prior& prior, const State& state);

  // For a state that differs only in its widths.
  void set_widths(const Prior& prior, const State& state);

  // By scale: log p(y, entry | terms, widths).
  const Vector& log_joints() const { return log_joints_; }
  // What the terms leave of the whitened y'y, which is 1, with the slab's penalty.
  double rss(Index scale) const { return rss_[scale]; }
  Vector mean(Index scale) const { return unsolve(solved_.col(scale)); }
  Vector draw(Index scale, double sigma, Random& random) const;
  Matrix inverse() const;  // of H

  // From coefficients on the unit vectors, those on the terms and the response as they were given.
  Vector in_given_units(const Vector& coefficients, Index scale) const;
  double response_unit(Index scale) const {
    return laplace_ ? family_unit_ : whitening_->units[scale];
  }
  Vector whitened_residual(Index scale) const;

  // The rest tells a family from a Gaussian y, for which nothing is approximate.
  bool is_exact() const { return !laplace_; }
  double draw_sigma(Index scale, Random& random) const;
  // What a background is a smoothing of: this times the response, less the terms.
  double response_gain() const;
  double curvature() const { return laplace_ ? laplace_->curvature() : 1; }
  // The log likelihood, up to a constant, that the approximation implies at these coefficients.
  double implied_log_likelihood(const Vector& coefficients) const;
  void keep_starts(State& state) const;

 private:
  Vector unsolve(const Vector& values) const {
    return root_.transpose().triangularView<Eigen::Upper>().solve(values);
  }

  const Whitening* whitening_;
  Index dof_;
  Matrix units_;  // the whitened terms, over their norms
  Vector norms_;
  Matrix correlations_, products_;  // with each other; with the responses
  std::optional<Laplace> laplace_;
  double family_unit_ = 1;
  Vector ridges_;
  Matrix root_;          // L, the Cholesky factor of H
  double log_root_ = 0;  // of the factor by which the terms grow the determinant of y's covariance
  Matrix solved_;        // L⁻¹products
  Vector rss_, log_joints_;
};

// The residual as a unit vector whose product with a term is proportional to the fit's gradient.
Vector pull(Noise& noise, const Prior& prior, const State& state);

// The correlations among a state's columns, with the dilution's ridge, on which the prior depends.
// Wild rows are uncorrelated with everything here.
Matrix plain_correlations(Noise& noise, const State& state);
double log_dilution(const Matrix& plain_correlations);

}  // namespace corrsel
