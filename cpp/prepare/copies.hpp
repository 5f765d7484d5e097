#pragma once

#include "common/parallel.hpp"
#include "prepare/design.hpp"

namespace corrsel {

// Unit vectors this close, up to sign, are the same column. It is wide enough for the rounding of
// a copy that carries an offset of 1e9, and far below the precision of any measurement.
inline constexpr double kCopyDistance = 1e-6;

// Labels the columns so that copies (exact, negated or rescaled) share a label, which is the index
// of one of them. Takes O(np + p log p).
Indices label_copies(const Design& design, Monitor& monitor);

}  // namespace corrsel
