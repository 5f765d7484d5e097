#pragma once

#include "common/parallel.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// The nodes that share one pass over X, and make one task for the monitor.
inline constexpr Index kNodesPerTask = 32;

// For each column j of `nodes`, the mean squared error of its square-root Lasso on the others:
// min |x_j - Xb| + level * Σ factors_k |b_k|, with positive factors. Memory is linear in X's size.
Vector nodewise_mse(const Design& design, const Indices& nodes, const VectorView& factors,
                    double level, Index threads, Monitor& monitor);

}  // namespace corrsel
