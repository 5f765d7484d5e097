#pragma once

#include "family/family.hpp"

namespace corrsel {

// The quadratic that stands for a family's loss while the working set minimises it: proximal Newton
// (Lee, Sun and Saunders 2014). Its gradient is exact at its centre, which follows the solution.
// Its curvature is renewed only on request, as that costs a factorisation, and is damped in the
// manner of Levenberg and Marquardt after a step that went too far.
//
// Least squares is its own expansion, about y and with unit curvature, and takes none of this work.
class Expansion {
 public:
  explicit Expansion(const Family& family);  // at the empty model

  bool is_exact() const { return !held_; }
  double null_deviance() const { return null_deviance_; }

  // Fitted values, and the family's residual, deviance and intercept there.
  const Vector& centre() const { return centre_; }
  const Vector& residual() const { return residual_; }
  double deviance() const { return deviance_; }
  double intercept() const { return intercept_; }

  // Curvature * direction, valid until the next call.
  Eigen::Map<const Vector, Eigen::AlignedMax> curve(const double* direction);
  // Turns centre - fitted into the quadratic's residual.
  void to_residual(Vector& gap);

  // Moves the centre to centre - gap. Under a finite bound, a step that is too long or leaves the
  // deviance above it is refused: the curvature then changes, so that the next is shorter.
  bool try_move(const Vector& gap, double bound);
  void renew_curvature();

 private:
  std::unique_ptr<Family> moving_, held_;  // as last tried, and where the curvature was taken
  Vector centre_, residual_;
  double null_deviance_, deviance_ = 0, intercept_ = 0;
  double damping_;
  bool is_fresh_ = true;  // whether the curvature is that of the centre
  Vector trial_, product_;
};

}  // namespace corrsel
