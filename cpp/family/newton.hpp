#pragma once

#include <Eigen/Cholesky>

#include "family/family.hpp"

namespace corrsel {

// The minimum over coef of deviance(offset + columns * coef) + coef'penalty * coef.
struct Mode {
  Vector coef;
  double objective;
  Eigen::LLT<Matrix> factor;  // of half its Hessian, one short step before the end
};

// Newton's method from `start`, with steps halved until they gain. It ends once a step promises no
// more than `tolerance`, and leaves the family evaluated at the mode. Columns are padded.
Mode find_mode(Family& family, const Matrix& columns, const Vector& offset, const Matrix& penalty,
               Vector start, double tolerance = kDevianceRounding);

}  // namespace corrsel
