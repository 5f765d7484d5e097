#pragma once

#include "common/types.hpp"

namespace corrsel {

// The Cholesky factor L of a positive definite matrix H that gains and loses a row and column in
// O(size²). It is stored as its inverse, so that a solve is one pass of independent products in
// place of two chains of substitutions, and runs at the speed of the cache.
class Cholesky {
 public:
  Index size() const { return std::ssize(diagonal_); }
  void clear() { diagonal_.clear(); }

  // Borders H with `cross` and `diagonal`. Returns false, and leaves H as it was, if the result is
  // not positive definite beyond rounding. Either way `cross` becomes H⁻¹cross, of the old H.
  bool append(Eigen::Ref<Vector> cross, double diagonal);

  void remove(Index position);

  // Replaces `vector` with H⁻¹vector and returns vector'H⁻¹vector.
  double solve(Eigen::Ref<Vector> vector);

 private:
  void reserve(Index size);

  // Invariant: the first size() rows hold L⁻¹, with zeros to the right of the diagonal.
  RowMatrix inverse_;
  std::vector<double> diagonal_;  // of H: the scale against which a pivot counts as rounding
  Vector input_, output_;         // padded scratch
};

}  // namespace corrsel
