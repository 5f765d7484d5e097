#pragma once

#include "solver/path.hpp"

namespace corrsel {

// The path with its mean squared errors on this design, wherever it was fitted. With `refit`,
// each model becomes the least-squares fit on its support, less any column that the others span
// or that an exact fit does not need.
Path score_path(const Design& design, const Vector& y, const Path& path, bool refit,
                Monitor& monitor);

}  // namespace corrsel
