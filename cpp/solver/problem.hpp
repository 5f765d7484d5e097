#pragma once

#include "prepare/design.hpp"
#include "solver/penalty.hpp"

namespace corrsel {

// All of  min loss(Xb) + Σ penalty(b_j; alpha * factors_j)  but the loss and alpha.
// A factor of 0 leaves a column unpenalised, and infinity excludes it.
struct Problem {
  Problem(const Design& design, const Penalty& penalty, const VectorView& factors,
          double tolerance);

  const Design& design;
  Penalty penalty;
  VectorView factors;
  double tolerance;  // on the optimality conditions, as a fraction of alpha
  Indices unpenalised;
  // Column j, as a unit vector u, enters when reach[j] * |u'residual| > alpha.
  Vector reach;
  double longest_reach;
  // Reach over the longest, to within float32 rounding or else above. Padded to whole panels.
  Eigen::ArrayXf relative_reach;
};

}  // namespace corrsel
