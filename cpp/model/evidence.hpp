// The evidence for a model, with its coefficients and σ² integrated out exactly.
#pragma once

#include <Eigen/Cholesky>

#include "model/noise.hpp"
#include "model/prior.hpp"

namespace corrsel {

// A whitened term with a norm below this lies among the fixed terms, and fits nothing.
inline constexpr double kLeastNorm = 1e-9;

// A state's terms under its whitening, for every scale of y at once.
// H is their correlations plus, on the diagonal, one over their widths.
class Evidence {
 public:
  Evidence(Noise& noise, const Prior& prior, const State& state);

  // For a state that differs only in its widths.
  void set_widths(const Prior& prior, const State& state);

  // By scale: log p(y, entry | terms, widths).
  const Vector& log_joints() const { return log_joints_; }
  // What the terms leave of the whitened y'y, which is 1, with the slab's penalty.
  double rss(Index scale) const { return rss_[scale]; }
  Vector mean(Index scale) const { return factor_.matrixU().solve(solved_.col(scale)); }
  Vector draw(Index scale, double sigma, Random& random) const;
  Matrix inverse() const;  // of H

  // From coefficients on the unit vectors, those on the terms and the response as they were given.
  Vector in_given_units(const Vector& coefficients, Index scale) const;
  double response_unit(Index scale) const { return whitening_->units[scale]; }
  Vector whitened_residual(Index scale) const;

 private:
  const Whitening* whitening_;
  Index dof_;
  Matrix units_;  // the whitened terms, over their norms
  Vector norms_;
  Matrix correlations_, products_;  // with each other; with the responses
  Eigen::LLT<Matrix> factor_;
  Matrix solved_;  // L⁻¹products
  Vector rss_, log_joints_;
};

// The residual as a unit vector whose product with a term is proportional to the fit's gradient.
Vector pull(Noise& noise, const Prior& prior, const State& state);

// The correlations among a state's columns, with the dilution's ridge, on which the prior depends.
// Wild rows are uncorrelated with everything here.
Matrix plain_correlations(Noise& noise, const State& state);
double log_dilution(const Matrix& plain_correlations);

}  // namespace corrsel
