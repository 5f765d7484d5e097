#pragma once

#include "common/types.hpp"

namespace corrsel {

// How much of the upper set's span the kept directions hold: the R² of each of its left singular
// vectors on those directions, summarised by the mean or the minimum.
class SpanCheck {
 public:
  // loadings(k, i) is the product of direction k with singular vector i.
  SpanCheck(const RowMatrixView& loadings, bool use_minimum)
      : shares_(loadings.cwiseAbs2()),
        r2_(Vector::Ones(loadings.cols())),
        use_minimum_(use_minimum) {}

  // Removes a direction and returns what is left. Any span holds an empty set.
  double remove(Index direction) {
    if (r2_.size() == 0) return 1;
    r2_ -= shares_.row(direction).transpose();
    return use_minimum_ ? r2_.minCoeff() : r2_.mean();
  }

 private:
  RowMatrix shares_;
  Vector r2_;
  bool use_minimum_;
};

}  // namespace corrsel
