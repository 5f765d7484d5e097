#pragma once

#include "common/parallel.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// For each of `columns`, about `count` columns most correlated with it among those whose entry in
// `eligible` is 1, in ascending order.
std::vector<Indices> closest_columns(const Design& design, const Indices& columns,
                                     const VectorView& eligible, Index count, Monitor& monitor);

// For each eligible column, the most correlated other one that hashing finds, or itself. It takes
// O(np + p log p), and seldom misses a correlation beyond 0.9 that has few rivals.
Indices likely_partners(const Design& design, const VectorView& eligible, Monitor& monitor);

}  // namespace corrsel
