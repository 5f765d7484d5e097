#pragma once

#include "solver/path.hpp"

namespace corrsel {

// The path with its deviances and best intercepts on this design, wherever it was fitted. With
// `refit`, each model becomes the unpenalised fit on its support, less any column that the others
// span or that an exact fit does not need. A family's refit adds `ridge` times the square of each
// column's part to the deviance. Without that, a separated one is finite and all but the best.
Path score_path(const Design& design, const Family& family, const Path& path, bool refit,
                double ridge, Monitor& monitor);

}  // namespace corrsel
