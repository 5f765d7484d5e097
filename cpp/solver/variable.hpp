#pragma once

#include "common/kernels.hpp"
#include "solver/penalty.hpp"

namespace corrsel {

// A column that the solver holds in float64, with its part of the solution.
struct Variable {
  Index index;
  Eigen::Map<const Vector, Eigen::AlignedMax> column;
  double curvature;  // |column|²
  double norm;
  double factor;
  double threshold;  // it leaves zero when |gradient| > alpha * threshold
  bool in_working_set = false;

  double coef = 0;
  double anchored_pull = 0;  // |column'residual| at the working set's anchor; infinite if unknown
  // These mean something only while the variable is active.
  double gradient = 0;  // column'residual
  double sign = 0;
  int piece_index = 0;
  Piece piece{};
  double factored_curvature = 0;  // the penalty's curvature as the Newton system has it

  // How far the variable is from stationary.
  double mismatch() const { return gradient - sign * piece.derivative(sign * coef); }
};

using Variables = std::vector<Variable*>;

inline auto columns_of(const Variables& variables) {
  return [data = variables.data()](Index i) -> const double* { return data[i]->column.data(); };
}

}  // namespace corrsel
