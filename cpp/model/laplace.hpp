// Laplace's approximation to the evidence under a family.
//
// Related rows add Gaussian effects b to the linear predictor. Their mode is sought where it would
// lie if the curvature were constant: b = (I - W'W)(a * response - terms * coef), with a free. That
// leaves one unknown more than there are terms, however many rows or groups there are. With
// e = W(a * response - terms * coef), the predictor is a * response - W'e, and the prior's penalty
// on b is |e|² - |W'e|².
#pragma once

#include "family/newton.hpp"
#include "model/noise.hpp"
#include "model/prior.hpp"

namespace corrsel {

// The response for which that is exact in the empty model.
Vector working_response(const Noise& noise, const Whitening& whitening);

class Laplace {
 public:
  // `units` are the state's whitened terms over their `norms`.
  Laplace(Noise& noise, const State& state, const Matrix& units, const Vector& norms);

  // Finds the mode under a slab with one over these widths, starting from the last.
  void fit(const Vector& ridges);

  // Of the terms, in units of the empty model's curvature, with the slab's.
  Matrix hessian_root() const;
  auto coefficients() const { return coef_.head(terms_); }
  double response_coefficient() const { return coef_.size() > terms_ ? coef_[terms_] : 0; }
  // The log joint density at the mode, with the effects b integrated out.
  double log_height() const { return log_height_; }
  // The mean curvature, as a share of the empty model's.
  double curvature() const { return curvature_; }
  // Its product with a whitened term is minus the gradient, in the Hessian's units.
  Vector whitened_residual(const Matrix& units) const;

 private:
  const Noise* noise_;
  const Whitening* whitening_;
  Index terms_;
  Matrix columns_, penalty_;  // the terms, and then any response
  Vector coef_, residual_;
  Eigen::LLT<Matrix> factor_;
  double log_height_ = 0, curvature_ = 1;
};

}  // namespace corrsel
