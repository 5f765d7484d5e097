#pragma once

#include "prepare/design.hpp"
#include "solver/penalty.hpp"

namespace corrsel {

// All of  min |y - Xb|²/2 + Σ penalty(b_j; alpha * factors_j)  but y and alpha.
// A factor of 0 leaves a column unpenalised, and infinity excludes it.
struct Problem {
  Problem(const Design& design, const Penalty& penalty, const VectorView& factors, double tolerance)
      : design(design),
        penalty(penalty),
        factors(factors),
        tolerance(tolerance),
        reach(Vector::Zero(round_up(design.cols(), Panels::kWidth))) {
    for (Index j = 0; j < design.cols(); ++j) {
      const double norm = design.norms()[j];
      if (norm == 0) continue;
      if (factors[j] == 0) {
        unpenalised.push_back(j);
      } else {
        reach[j] = norm / (factors[j] * penalty.entry_threshold(norm * norm));
      }
    }
  }

  const Design& design;
  Penalty penalty;
  VectorView factors;
  double tolerance;  // on the optimality conditions, as a fraction of alpha
  // Column j, as a unit vector u, enters when reach[j] * |u'residual| > alpha.
  Vector reach;
  Indices unpenalised;
};

}  // namespace corrsel
