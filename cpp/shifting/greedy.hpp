#pragma once

#include "common/parallel.hpp"
#include "shifting/objectives.hpp"
#include "shifting/span_check.hpp"

namespace corrsel {

struct Removals {
  Indices directions;      // in the order of removal
  std::vector<double> r2;  // the span check after each
};

// Removes, one at a time, the best of the first `removable` directions, for as long as the span
// check stays above `threshold`, the objective does not rise and a direction is left. The order
// does not depend on the threshold, so the result for a higher one is a prefix of this.
inline Removals greedy_search(Objective& objective, SpanCheck span_check, Index removable,
                              double threshold, Monitor& monitor) {
  Indices candidates;
  for (Index k = 0; k < removable; ++k) candidates.push_back(k);
  Removals removals;
  for (Index left = objective.directions(); left > 1 && !candidates.empty(); --left) {
    monitor.check();
    const std::optional<Index> direction = objective.best_removal(candidates);
    if (!direction) break;
    const double r2 = span_check.remove(*direction);
    if (!(r2 > threshold)) break;
    objective.remove(*direction);
    std::erase(candidates, *direction);
    removals.directions.push_back(*direction);
    removals.r2.push_back(r2);
  }
  return removals;
}

}  // namespace corrsel
