#pragma once

#include "common/parallel.hpp"

namespace corrsel {

struct PartialCorrelations {
  Vector smallest;  // for each column, the smallest in absolute value that was seen
  Index tests = 0;
  bool complete = true;
};

// One order of PC-simple: the partial correlations of y with each column, given every set of
// `order` others. A column is tested no further once one is at most `threshold`, so the strongest
// columns should come first. Gives up after `max_tests`. Columns and y are centred unit vectors.
PartialCorrelations test_partial_correlations(const Matrix& columns, const Vector& y, Index order,
                                              double threshold, Index max_tests, Monitor& monitor);

}  // namespace corrsel
