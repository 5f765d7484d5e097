#pragma once

#include "common/parallel.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// For each of `columns`, about `count` columns most correlated with it among those whose entry in
// `eligible` is 1, in ascending order.
std::vector<Indices> closest_columns(const Design& design, const Indices& columns,
                                     const VectorView& eligible, Index count, Monitor& monitor);

}  // namespace corrsel
